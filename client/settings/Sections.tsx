import { sectionHash } from "./section-hash.ts";
import "./sections.css";
import { useLocation } from "@solidjs/router";
import { createEffect, createMemo, createSignal, For, on, onCleanup, onMount } from "solid-js";
import { restFocusOn } from "../ui/focus.ts";
import { listen } from "../ui/listen.ts";
import { nameView } from "../ui/title.ts";

const hashOf = ({ textContent }: Element) => sectionHash(textContent);

/** Links to the page's sections, by their headings: `settings#checks` opens at Checks. */
export function Sections() {
  let nav!: HTMLElement;
  const location = useLocation();
  const [headings, setHeadings] = createSignal<HTMLElement[]>([]);
  const asked = createMemo(() => headings().find((heading) => hashOf(heading) === location.hash));
  nameView(() => asked()?.textContent);

  // Sections above it grow as their answers come, so it is held in sight until the reader moves.
  let isHeld = false;
  const scroll = () => isHeld && asked()?.closest("section, form")?.scrollIntoView();
  for (const type of ["wheel", "pointerdown", "keydown"] as const) listen(type, () => (isHeld = false));

  function goTo() {
    const heading = asked();
    isHeld = true;
    scroll();
    if (heading) restFocusOn(heading);
  }
  createEffect(on(asked, goTo));

  onMount(() => {
    const page = nav.parentElement ?? nav;
    const observer = new ResizeObserver(() => {
      setHeadings([...page.querySelectorAll("h2")]);
      scroll();
    });
    observer.observe(page);
    onCleanup(() => observer.disconnect());
  });

  return (
    <nav ref={nav} class="settings-sections" aria-label="Sections">
      <For each={headings()}>
        {(heading) => (
          <a
            href={location.pathname + hashOf(heading)}
            aria-current={heading === asked()}
            replace
            onClick={() => heading === asked() && goTo()}
          >
            {heading.textContent}
          </a>
        )}
      </For>
    </nav>
  );
}

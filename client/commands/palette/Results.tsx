import { useNavigate } from "@solidjs/router";
import ArrowRight from "lucide-solid/icons/arrow-right";
import Check from "lucide-solid/icons/check";
import ChevronRight from "lucide-solid/icons/chevron-right";
import {
  createComputed,
  createEffect,
  createMemo,
  createSignal,
  For,
  on,
  onCleanup,
  Show,
  untrack,
  useContext,
} from "solid-js";
import { counted } from "../../../shared/text.ts";
import { ProjectContext } from "../../api/project.ts";
import { WallContext } from "../../wall/wall.ts";
import { run } from "../commands.ts";
import { Keys } from "../Keys.tsx";
import { pressed } from "../keymap.ts";
import { createSearch, type Found } from "./search.ts";

type Props = {
  field: HTMLInputElement | undefined;
  /** Where the keyboard was before the palette opened. */
  focused: Element | null;
  text: string;
  isEntered: boolean;
  close(): void;
};

const STEPS: Record<string, number> = { "↓": 1, "↑": -1, PageDown: 10, PageUp: -10 };

const idOf = (index: number) => `palette-result-${index}`;

/** The label, with the letters that match in bold. */
function Marked({ item, marked = [] }: Found) {
  const parts: (string | Node)[] = [];
  let from = 0;
  for (const start of marked.filter((at) => !marked.includes(at - 1))) {
    let end = start;
    while (marked.includes(end)) end++;
    parts.push(item.label.slice(from, start), (<b>{item.label.slice(start, end)}</b>) as Node);
    from = end;
  }
  return [...parts, item.label.slice(from)];
}

export function Results(props: Props) {
  const project = useContext(ProjectContext);
  const search = createSearch(project, useContext(WallContext), useNavigate(), props.focused);
  const found = createMemo(on(() => props.text, search.find));
  const groups = () => [...Map.groupBy(found(), ({ heading }) => heading)];
  const [active, setActive] = createSignal(0);
  createComputed(on(found, () => setActive(0)));

  function choose(chosen: Found | undefined) {
    if (!chosen) return;
    props.close();
    // Outside any effect, so that what it opens is drawn before it goes on.
    queueMicrotask(() => {
      void run(chosen.item);
      search.remember(chosen.item);
    });
  }
  createEffect(() => props.isEntered && untrack(() => choose(found()[active()])));

  function move(event: KeyboardEvent) {
    const step = STEPS[pressed(event) ?? ""];
    const count = found().length;
    if (!step || count === 0) return;
    event.preventDefault();
    const to = active() + step;
    setActive(Math.abs(step) === 1 ? (to + count) % count : Math.max(0, Math.min(to, count - 1)));
  }
  createEffect(() => {
    const { field } = props;
    field?.addEventListener("keydown", move);
    onCleanup(() => field?.removeEventListener("keydown", move));
  });
  createEffect(() => {
    const option = found()[active()] && document.getElementById(idOf(active()));
    option?.scrollIntoView({ block: "nearest" });
    if (option) props.field?.setAttribute("aria-activedescendant", option.id);
    else props.field?.removeAttribute("aria-activedescendant");
  });

  function Option(one: Found) {
    const { item } = one;
    const index = found().findIndex((other) => other.item === item);
    return (
      <button
        type="button"
        id={idOf(index)}
        class="line"
        role="option"
        tabindex={-1}
        aria-selected={index === active()}
        aria-checked={item.isChosen || undefined}
        onPointerMove={() => setActive(index)}
        onClick={() => choose(one)}
      >
        <span class="sign dim">{item.icon?.() ?? (item.kind ? <ArrowRight /> : <ChevronRight />)}</span>
        <span class="clip label">
          <Marked {...one} />
        </span>
        <small class="grow clip dim">{item.hint}</small>
        <Show when={item.isChosen}>
          <Check />
        </Show>
        <Show when={item.kind} fallback={<Keys of={item.shortcut} />}>
          <small class="dim kind">{item.kind}</small>
        </Show>
      </button>
    );
  }

  return (
    <>
      <div
        id="palette-results"
        role="listbox"
        aria-label="Results"
        tabindex={-1}
        hidden={found().length === 0}
      >
        <For each={groups()}>
          {([heading, members]) => (
            <fieldset aria-label={heading ?? "Matches"}>
              <Show when={heading}>
                <div class="heading" aria-hidden="true">
                  {heading}
                </div>
              </Show>
              {members.map((one) => (
                <Option {...one} />
              ))}
            </fieldset>
          )}
        </For>
      </div>
      <p role="status" class={found().length > 0 ? "spoken" : "dim none"}>
        {found().length > 0
          ? counted(found().length, "result")
          : `Nothing matches. ${project ? "The board's search also reads descriptions and comments." : "Open a project to search its tickets, agents and combos."}`}
      </p>
      <footer class="line dim">
        <span class="grow">
          <kbd>↑</kbd> <kbd>↓</kbd> to move, <kbd>Enter</kbd> to choose
        </span>
        <Show when={project}>
          <span>
            <kbd>&gt;</kbd> actions
          </span>
          <span>
            <kbd>#</kbd> tickets
          </span>
          <span>
            <kbd>@</kbd> agents
          </span>
        </Show>
      </footer>
    </>
  );
}

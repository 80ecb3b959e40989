import "./palette.css";
import fuzzysort from "fuzzysort";
import Pencil from "lucide-solid/icons/pencil";
import Plus from "lucide-solid/icons/plus";
import { createMemo, createSignal, For, Index, Show } from "solid-js";
import { pressedBy } from "../commands/keymap.ts";
import { openPreset } from "../launch/PresetDialog.tsx";
import { stepOf } from "../ui/arrows.ts";
import { IconButton } from "../ui/IconButton.tsx";
import { addNearChosen } from "./actions.ts";
import { useBuilder } from "./builder.ts";
import { KINDS } from "./describe.ts";
import { KIND_ICONS } from "./icons.ts";
import { type Piece, SHELVES } from "./pieces.ts";

// Past this, typing finds a skill sooner than scrolling does.
const PER_SHELF = 40;

function matching(pieces: Piece[], typed: string) {
  const byName = fuzzysort.go(typed, pieces, { key: "label", threshold: 0.4 }).map(({ obj }) => obj);
  const byWords = pieces.filter(({ detail, shelf, step }) =>
    `${detail} ${shelf} ${KINDS[step.kind]}`.toLowerCase().includes(typed.toLowerCase()),
  );
  return [...new Set([...byName, ...byWords])];
}

export function StepPalette(props: { pieces: Piece[] }) {
  let root!: HTMLElement;
  const builder = useBuilder();
  const [text, setText] = createSignal("");
  const found = createMemo(() => (text().trim() ? matching(props.pieces, text().trim()) : undefined));

  function add(piece: Piece | undefined, isBeside: boolean) {
    if (!piece) return;
    addNearChosen(builder, piece.step, isBeside);
    setText("");
  }

  function onKey(event: KeyboardEvent) {
    const by = stepOf(event);
    const stops = [...root.querySelectorAll<HTMLElement>("input, .cover")];
    const at = stops.indexOf(event.target as HTMLElement);
    if (event.isComposing || at < 0) return;
    if (by) stops[at + by]?.focus();
    else if (event.key === "Enter") add((found() ?? shelved())[Math.max(0, at - 1)], event.shiftKey);
    else if (event.key === "Escape") setText("");
    else return;
    event.preventDefault();
  }

  const on = (shelf: Piece["shelf"]) => props.pieces.filter((piece) => piece.shelf === shelf);
  const shelved = () => SHELVES.flatMap((shelf) => on(shelf).slice(0, PER_SHELF));

  const Shelf = (shelf: { pieces: Piece[] }) => (
    <ul>
      <Index each={shelf.pieces.slice(0, PER_SHELF)}>
        {(piece) => (
          <li class="card piece" data-piece={piece().id} aria-label={piece().label} title={piece().detail}>
            {KIND_ICONS[piece().step.kind]()}
            <button
              type="button"
              class="cover clip"
              aria-label={`Add ${piece().label}`}
              tabindex={-1}
              onClick={(event) => event.defaultPrevented || add(piece(), event.shiftKey)}
            >
              {piece().label}
            </button>
            <Show when={piece().preset?.value}>
              <IconButton
                label={`Edit ${piece().label}`}
                onClick={() => openPreset({ saved: piece().preset })}
              >
                <Pencil />
              </IconButton>
            </Show>
            <Show when={piece().step.kind === "agent" || found()}>
              <p class="dim clip">{piece().detail}</p>
            </Show>
          </li>
        )}
      </Index>
      <Show when={shelf.pieces.length > PER_SHELF}>
        <li class="dim hint">Search to find {shelf.pieces.length - PER_SHELF} more.</li>
      </Show>
    </ul>
  );

  return (
    <section ref={root} class="pane palette" aria-label="Palette" onKeyDown={onKey}>
      <div class="search">
        <input
          class="control"
          type="search"
          aria-label="Find a step"
          {...pressedBy("page.search")}
          placeholder="Find a step…"
          autocomplete="off"
          value={text()}
          onInput={(event) => setText(event.currentTarget.value)}
        />
      </div>
      <Show
        when={found()}
        fallback={
          <For each={SHELVES}>
            {(shelf) => (
              <>
                <h2 class="heading">
                  <span class="grow">{shelf}</span>
                  <Show when={shelf === "Agents"}>
                    <button type="button" class="button small quiet" onClick={() => openPreset()}>
                      <Plus /> New preset
                    </button>
                  </Show>
                </h2>
                <Show
                  when={on(shelf).length > 0}
                  fallback={<p class="dim hint">Your CLIs' skills appear here.</p>}
                >
                  <Shelf pieces={on(shelf)} />
                </Show>
              </>
            )}
          </For>
        }
      >
        {(found) => (
          <div class="found">
            <p class="dim hint">
              {found().length > 0
                ? "Enter adds it. Shift+Enter adds it beside the chosen step."
                : "Nothing matches."}
            </p>
            <Shelf pieces={found()} />
          </div>
        )}
      </Show>
    </section>
  );
}

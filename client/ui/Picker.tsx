import fuzzysort from "fuzzysort";
import Check from "lucide-solid/icons/check";
import {
  createEffect,
  createMemo,
  createSignal,
  createUniqueId,
  Index,
  type JSX,
  onMount,
  Show,
} from "solid-js";
import { type Command, run } from "../commands/commands.ts";
import { Keys } from "../commands/Keys.tsx";
import { stepOf } from "./arrows.ts";
import { openDialog } from "./dialogs.tsx";

export type Choice = Command & { label: string; hint?: string; icon?(): JSX.Element };

type Options = {
  title: string;
  choices: Choice[];
  /** Offers to make what was typed, if no choice has that name. */
  create?(text: string): Choice;
  /** The picker opens beside this, or else in the middle of the page. */
  anchor?: Element | null;
  /** For a caller's own styles. */
  class?: string;
};

// Past this, typing finds a choice sooner than scrolling does.
const SHOWN = 60;
const GAP_PX = 4;
const MARGIN_PX = 8;

/** A list that narrows as one types. */
export const openPicker = (options: Options) =>
  openDialog((close) => <Picker {...options} onClose={close} />);

function Picker(props: Options & { onClose(): void }) {
  let dialog!: HTMLDialogElement;
  const id = createUniqueId();
  const [text, setText] = createSignal("");
  const [active, setActive] = createSignal(0);

  const shown = createMemo(() => {
    const typed = text().trim();
    if (!typed) return props.choices.slice(0, SHOWN);
    const found = fuzzysort.go(typed, props.choices, {
      keys: ["label", "hint"],
      limit: SHOWN,
      threshold: 0.4,
    });
    const isNew = !props.choices.some(({ label }) => label.toLowerCase() === typed.toLowerCase());
    return [...found.map(({ obj }) => obj), ...(props.create && isNew ? [props.create(typed)] : [])];
  });

  onMount(() => {
    dialog.showModal();
    const anchor = props.anchor?.getBoundingClientRect();
    if (!anchor) return;
    const left = Math.min(anchor.left, innerWidth - dialog.offsetWidth - MARGIN_PX);
    const fitsBelow = anchor.bottom + dialog.offsetHeight + MARGIN_PX < innerHeight;
    const top = fitsBelow ? anchor.bottom + GAP_PX : anchor.top - GAP_PX - dialog.offsetHeight;
    dialog.style.margin = `${Math.max(top, MARGIN_PX)}px 0 0 ${Math.max(left, MARGIN_PX)}px`;
  });
  createEffect(() => document.getElementById(`${id}-${active()}`)?.scrollIntoView({ block: "nearest" }));

  function choose(choice: Choice | undefined) {
    if (!choice) return;
    dialog.close();
    void run(choice);
  }

  function onKey(event: KeyboardEvent) {
    const step = stepOf(event);
    if (event.isComposing || (!step && event.key !== "Enter")) return;
    event.preventDefault();
    if (step) setActive((active() + step + shown().length) % (shown().length || 1));
    else choose(shown()[active()]);
  }

  return (
    <dialog
      ref={dialog}
      class={`picker ${props.class ?? ""}`}
      aria-label={props.title}
      onClose={() => props.onClose()}
      onKeyDown={onKey}
      onClick={(event) => event.target === dialog && dialog.close()}
    >
      <input
        role="combobox"
        aria-label={props.title}
        aria-expanded="true"
        aria-controls={id}
        aria-activedescendant={`${id}-${active()}`}
        placeholder={`${props.title}…`}
        autocomplete="off"
        autofocus
        onInput={(event) => {
          setText(event.currentTarget.value);
          setActive(0);
        }}
      />
      <div id={id} role="listbox" aria-label={props.title} tabindex={-1}>
        <Index
          each={shown()}
          fallback={<p class="dim">{props.create ? "Type a name for a new one" : "Nothing to choose"}</p>}
        >
          {(choice, index) => (
            <button
              type="button"
              id={`${id}-${index}`}
              class="line"
              role="option"
              tabindex={-1}
              aria-selected={index === active()}
              aria-checked={choice().isChosen}
              onPointerMove={() => setActive(index)}
              onClick={() => choose(choice())}
            >
              {choice().icon?.()}
              <span class="grow clip">{choice().label}</span>
              <Show when={choice().isChosen}>
                <Check />
              </Show>
              <Show when={choice().hint}>
                <small class="dim">{choice().hint}</small>
              </Show>
              <Keys of={choice().shortcut} />
            </button>
          )}
        </Index>
      </div>
    </dialog>
  );
}

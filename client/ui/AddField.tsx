import { onMount } from "solid-js";
import { pressedBy } from "../commands/keymap.ts";
import type { ShortcutId } from "../commands/shortcuts.ts";
import { drafts } from "./drafts.ts";
import { showError } from "./toasts.tsx";

type Props = {
  label: string;
  /** The name under which unsent text is kept. */
  draft: string;
  placeholder?: string;
  shortcut?: ShortcutId;
  autofocus?: boolean;
  onAdd(text: string): Promise<unknown>;
  onLeave?(): void;
};

/** One line that adds something with each Enter, and is ready for the next at once. */
export function AddField(props: Props) {
  let input!: HTMLInputElement;
  const { draft } = props;
  const text = () => drafts.text(draft);
  const keep = (typed: string) => drafts.keep(draft, typed);
  onMount(() => props.autofocus && input.focus());

  function add() {
    const typed = text().trim();
    keep("");
    if (!typed) return;
    props.onAdd(typed).catch((error) => {
      keep(`${typed} ${text()}`.trim());
      showError(error);
    });
  }

  function onKey(event: KeyboardEvent) {
    if (event.isComposing) return;
    if (event.key === "Enter") add();
    if (event.key !== "Escape") return;
    input.blur();
    props.onLeave?.();
  }

  return (
    <input
      ref={input}
      class="control add"
      autocomplete="off"
      aria-label={props.label}
      {...pressedBy(props.shortcut)}
      placeholder={props.placeholder ?? props.label}
      value={text()}
      onInput={() => keep(input.value)}
      onKeyDown={onKey}
    />
  );
}

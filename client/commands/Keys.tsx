import { Show } from "solid-js";
import { hintOf } from "./keymap.ts";
import type { ShortcutId } from "./shortcuts.ts";

/** The key that a shortcut has now, if it has any. */
export const Keys = (props: { of: ShortcutId | undefined }) => (
  <Show when={hintOf(props.of)}>{(hint) => <kbd>{hint()}</kbd>}</Show>
);

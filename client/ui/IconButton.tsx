import type { JSX } from "solid-js";
import { pressedBy, withKeys } from "../commands/keymap.ts";
import type { ShortcutId } from "../commands/shortcuts.ts";

type Props = {
  label: string;
  /** Keys that do the same, to show. */
  keys?: string;
  /** The shortcut that presses this very button. */
  shortcut?: ShortcutId;
  /** It has nothing to do now. Unlike a disabled button, it keeps the keyboard. */
  isIdle?: boolean;
  onClick(button: HTMLElement): unknown;
  children: JSX.Element;
};

export const IconButton = (props: Props) => (
  <button
    type="button"
    class="icon-button"
    aria-label={props.label}
    title={props.keys ? `${props.label} (${props.keys})` : withKeys(props.label, props.shortcut)}
    {...pressedBy(props.shortcut)}
    aria-disabled={props.isIdle}
    onClick={(event) => props.onClick(event.currentTarget)}
  >
    {props.children}
  </button>
);

import ArrowDown from "lucide-solid/icons/arrow-down";
import ArrowLeft from "lucide-solid/icons/arrow-left";
import ArrowRight from "lucide-solid/icons/arrow-right";
import ArrowUp from "lucide-solid/icons/arrow-up";
import { For } from "solid-js";
import { Dynamic } from "solid-js/web";
import { TOUCH_KEYS, type TouchKey } from "./touch-keys.ts";

const ARROWS = { Left: ArrowLeft, Down: ArrowDown, Up: ArrowUp, Right: ArrowRight };

type Props = { isCtrlHeld: boolean; onCtrl(): void; onKey(key: TouchKey): void };

// The focus stays in the terminal, and with it the on-screen keyboard.
const keepFocus = (event: MouseEvent) => event.preventDefault();

export function KeyBar(props: Props) {
  const Key = (key: TouchKey) => (
    <button type="button" aria-label={key.name} onMouseDown={keepFocus} onClick={() => props.onKey(key)}>
      {"arrow" in key ? <Dynamic component={ARROWS[key.name]} /> : key.name}
    </button>
  );
  return (
    <fieldset class="terminal-keys" aria-label="Keys">
      <For each={TOUCH_KEYS.slice(0, 2)}>{Key}</For>
      <button type="button" aria-pressed={props.isCtrlHeld} onMouseDown={keepFocus} onClick={props.onCtrl}>
        Ctrl
      </button>
      <For each={TOUCH_KEYS.slice(2)}>{Key}</For>
    </fieldset>
  );
}

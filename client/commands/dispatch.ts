import { isInForm, listen } from "../ui/listen.ts";
import { type Chord, isFreeInTerminal, isTyping } from "./chord.ts";
import { allSources, type Command, commandsOf, run } from "./commands.ts";
import { isAtHand, press } from "./controls.ts";
import { keysOf, pressed } from "./keymap.ts";
import { SHORTCUT_IDS, type ShortcutId, scopeOf } from "./shortcuts.ts";

/** A dialog, a menu or a drag has the keyboard to itself. */
const OVERLAYS = "dialog[open], [role=dialog], [role=menu], .ghost";

/** Enter on a control is the control's own. */
function controlsFor(shortcut: ShortcutId, target: Element): Command[] {
  const isFor = (_: Element, chord: Chord) => chord !== "Enter" || !target.closest("a, button, summary");
  return [...document.querySelectorAll<HTMLElement>(`[data-shortcut~="${shortcut}"]`)]
    .filter((control) => isAtHand(control) && (control.closest("[data-row]")?.contains(target) ?? true))
    .map((control) => ({ shortcut, isFor, act: () => press(control) }));
}

function isHeard(command: Command, chord: Chord, target: Element) {
  if (command.disabled || command.isFor?.(target, chord) === false) return false;
  if (target.closest(".xterm")) return isFreeInTerminal(chord);
  // A menu's button opens with the arrows.
  if (target.hasAttribute("aria-haspopup") && /^[↑↓]$/.test(chord)) return false;
  if (!isInForm(target) || target.matches("[type=checkbox]")) return true;
  const isGlobal = command.shortcut !== undefined && scopeOf(command.shortcut) === "app";
  return (command.inFields ?? isGlobal) && !isTyping(chord);
}

/** A menu's entry only shows its keys: many menus are alike, and the screen knows which is meant. */
const givenCommands = () => allSources().flatMap((source) => (source.menu ? [] : commandsOf(source)));

function commandFor(chord: Chord, target: Element) {
  const ids = SHORTCUT_IDS.filter((id) => keysOf(id).includes(chord));
  if (ids.length === 0 || document.querySelector(OVERLAYS)) return undefined;
  const given = givenCommands();
  return ids
    .flatMap((id) => {
      const own = given.filter(({ shortcut }) => shortcut === id);
      return own.length > 0 ? own : controlsFor(id, target);
    })
    .find((command) => isHeard(command, chord, target));
}

/** The page's one listener for shortcuts. */
export function dispatchKeys() {
  listen("keydown", (event) => {
    const chord = pressed(event);
    const command = chord && event.target instanceof Element && commandFor(chord, event.target);
    if (!command) return;
    event.preventDefault();
    event.stopPropagation();
    if (!(event.repeat && command.once)) void run(command);
  });
}

/** The shortcuts to which something on the page would answer now. */
export function shortcutsAtHand() {
  const given = new Set(givenCommands().map(({ shortcut }) => shortcut));
  // Terminals stay open behind other screens.
  return SHORTCUT_IDS.filter((id) => given.has(id) && scopeOf(id) !== "terminal");
}

import { type Chord, isFreeInTerminal, onSystem } from "./chord.ts";
import { defaultsOf, type Scope, SHORTCUT_IDS, type ShortcutId, scopeOf } from "./shortcuts.ts";

export type System = { isMac: boolean; isFirefox: boolean };

const anyOf = (chords: string) => chords.split(" ");

// A page is not told of these, or the person would miss them.
const BROWSER = anyOf(
  "Mod+W Mod+T Mod+N Mod+Q Mod+Shift+W Mod+Shift+T Mod+Shift+N Mod+Shift+Q Mod+L Mod+R Mod+Shift+R Mod+= Mod++ Mod+- Mod+0 Ctrl+Tab Ctrl+Shift+Tab Ctrl+PageUp Ctrl+PageDown Ctrl+Shift+PageUp Ctrl+Shift+PageDown Ctrl+F4 Alt+F4 Alt+Tab F5 F11 F12",
);
const MAC = anyOf("Meta+H Meta+M Meta+Space Meta+Tab Meta+` Meta+Alt+← Meta+Alt+→ Meta+Shift+[ Meta+Shift+]");
const CLIPBOARD = anyOf("Mod+C Mod+X Mod+V Mod+Shift+V Ctrl+Insert Shift+Insert");
const CONTROLS = anyOf("Tab Shift+Tab Enter Space");
const MAC_EDITING = anyOf("Meta+A Meta+F Meta+← Meta+→ Meta+Backspace");
const IN_TERMINALS: Scope[] = ["app", "wall", "terminal"];

const holds = (chords: string[], chord: Chord, { isMac }: System) =>
  chords.some((one) => onSystem(one, isMac) === chord);

const isKept = (chord: Chord, system: System) =>
  holds(
    [...BROWSER, ...(system.isMac ? MAC : []), ...(system.isFirefox ? ["Mod+Shift+P"] : [])],
    chord,
    system,
  );

export const defaultKeys = (id: ShortcutId, system: System) =>
  defaultsOf(id)
    .map((chord) => onSystem(chord, system.isMac))
    .filter((chord) => !isKept(chord, system));

/** Why the shortcut cannot have this chord, as the rest of a sentence that begins with the chord. */
export function refusalOf(id: ShortcutId, chord: Chord, system: System) {
  if (defaultKeys(id, system).includes(chord)) return undefined;
  if (isKept(chord, system)) return "is kept by the browser or the system. Choose another.";
  if (holds(CLIPBOARD, chord, system)) return "is for the clipboard. Choose another.";
  if (holds(CONTROLS, chord, system)) return "is needed to reach and press controls. Choose another.";
  if (!IN_TERMINALS.includes(scopeOf(id))) return undefined;
  if (system.isMac && MAC_EDITING.includes(chord)) return "is needed in a terminal. Choose another.";
  if (isFreeInTerminal(chord)) return undefined;
  return `would be taken from the program in a terminal. Hold ${system.isMac ? "⌘ or ⌃⇧" : "Ctrl+Shift"} with a letter.`;
}

/** Whether both can be heard at once. */
function meet(one: Scope, other: Scope) {
  const both = [one, other];
  if (one === other || both.includes("app")) return true;
  return both.includes("terminal") ? both.includes("wall") : both.includes("page");
}

/** The other shortcuts that would answer to this chord. */
export const conflictsOf = (id: ShortcutId, chord: Chord, keysOf: (id: ShortcutId) => Chord[]) =>
  SHORTCUT_IDS.filter(
    (other) => other !== id && meet(scopeOf(id), scopeOf(other)) && keysOf(other).includes(chord),
  );

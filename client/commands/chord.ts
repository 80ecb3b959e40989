/** A key with its modifiers, in this order and spelling: "Ctrl+Meta+Shift+Alt+K", "Shift+↑", "?". */
export type Chord = string;

export type Press = {
  key: string;
  code: string;
  ctrlKey: boolean;
  metaKey: boolean;
  shiftKey: boolean;
  altKey: boolean;
  isComposing: boolean;
  getModifierState(name: string): boolean;
};

const NAMES: Record<string, string> = {
  ArrowLeft: "←",
  ArrowRight: "→",
  ArrowUp: "↑",
  ArrowDown: "↓",
  Escape: "Esc",
  " ": "Space",
};
/** What a US keyboard has in each position, beside letters and digits. */
const POSITIONS: Record<string, string> = {
  Backquote: "`",
  Minus: "-",
  Equal: "=",
  BracketLeft: "[",
  BracketRight: "]",
  Backslash: "\\",
  Semicolon: ";",
  Quote: "'",
  Comma: ",",
  Period: ".",
  Slash: "/",
};
const NOT_A_KEY = /^(Control|Meta|Shift|Alt|AltGraph|CapsLock|NumLock|OS|Fn|Process|Unidentified|)$/;
const SYMBOL = /^[!-@[-`{-~]$/;
const MAC_SIGNS: Record<string, string> = { Ctrl: "⌃", Alt: "⌥", Shift: "⇧", Meta: "⌘" };

/** Nothing for a modifier alone, or for what an input method or AltGr makes into a letter. */
export function chordOf(press: Press, isMac: boolean): Chord | undefined {
  const { key = "", code, ctrlKey, metaKey, shiftKey, altKey } = press;
  if (press.isComposing || NOT_A_KEY.test(key)) return undefined;
  const isSymbol = SYMBOL.test(key);
  // Windows reports AltGr as Ctrl and Alt. On a Mac, Option does its work.
  const isAltGr = isMac ? altKey && !ctrlKey && isSymbol : press.getModifierState("AltGraph");
  const isHeld = ctrlKey || metaKey || altKey;
  // Which modifiers make a symbol depends on the layout, so they are no part of its chord.
  if (isSymbol && !metaKey && (isAltGr || !isHeld || (ctrlKey && altKey && !shiftKey && !isMac))) return key;
  if ((isAltGr && !metaKey) || (key === "Dead" && !isHeld)) return undefined;

  const isForeign = key === "Dead" || /^[^ -~]$/u.test(key);
  const isShiftedSymbol = isSymbol && shiftKey && !code.startsWith("Key");
  const position = POSITIONS[code] ?? /^(?:Key|Digit)(.)$/.exec(code)?.[1];
  const name = ((isForeign || isShiftedSymbol) && position) || NAMES[key] || key;
  return [ctrlKey && "Ctrl", metaKey && "Meta", shiftKey && "Shift", altKey && "Alt"]
    .filter(Boolean)
    .concat(name.length === 1 ? name.toUpperCase() : name)
    .join("+");
}

/** "Mod", in a default, is the modifier that this system's own shortcuts use. */
export const onSystem = (chord: string, isMac: boolean): Chord =>
  chord.replace("Mod+", isMac ? "Meta+" : "Ctrl+");

const partsOf = (chord: Chord) => chord.split(/\+(?=.)/);

export function describeChord(chord: Chord, isMac: boolean) {
  if (!isMac) return chord;
  const parts = partsOf(chord);
  const signs = Object.entries(MAC_SIGNS).flatMap(([name, sign]) => (parts.includes(name) ? sign : []));
  return [...signs, parts.at(-1)].join("");
}

/** As `aria-keyshortcuts` spells it. */
export function ariaOf(chord: Chord) {
  const spelled = (part: string) =>
    ({ Ctrl: "Control", "+": "Plus", Space: "Space" })[part] ??
    Object.keys(NAMES).find((key) => NAMES[key] === part) ??
    part;
  return partsOf(chord).map(spelled).join("+");
}

/** Whether a text field needs it, to type or to move its cursor. */
export const isTyping = (chord: Chord) =>
  /^(Enter|(Shift\+)?(.|Space|Backspace|Delete|Home|End))$/u.test(chord);

/** A terminal cannot tell Ctrl+Shift from Ctrl and is not sent Meta, so no program counts on these. */
export const isFreeInTerminal = (chord: Chord) =>
  /^(Ctrl\+Shift\+(?!-$)|(Ctrl\+)?Meta\+|Shift\+Page)/.test(chord);

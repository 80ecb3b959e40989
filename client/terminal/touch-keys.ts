const ESC = "\x1b";

/** The keys that an on-screen keyboard lacks. An arrow has the last letter of its sequence. */
export const TOUCH_KEYS = [
  { name: "Esc", data: ESC },
  { name: "Tab", data: "\t" },
  { name: "Left", arrow: "D" },
  { name: "Down", arrow: "B" },
  { name: "Up", arrow: "A" },
  { name: "Right", arrow: "C" },
  { name: "Enter", data: "\r" },
] as const;

export type TouchKey = (typeof TOUCH_KEYS)[number];

export function sequenceOf(key: TouchKey, mode: { isCtrlHeld: boolean; hasApplicationCursor: boolean }) {
  if ("data" in key) return key.data;
  if (mode.isCtrlHeld) return `${ESC}[1;5${key.arrow}`;
  return `${ESC}${mode.hasApplicationCursor ? "O" : "["}${key.arrow}`;
}

/** What a terminal sends for this character with Ctrl. Other text stays as it is. */
export const withCtrl = (text: string) =>
  /^[ @-_a-z]$/.test(text) ? String.fromCharCode(text.charCodeAt(0) & 0x1f) : text;

import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { ariaOf, chordOf, describeChord, isFreeInTerminal, isTyping, type Press } from "./chord.ts";
import { conflictsOf, defaultKeys, refusalOf } from "./rules.ts";
import { defaultsOf, SCOPES, SHORTCUT_IDS, type ShortcutId, scopeOf, titleOf } from "./shortcuts.ts";

const LINUX = { isMac: false, isFirefox: false };
const MAC = { isMac: true, isFirefox: false };
const FIREFOX = { isMac: false, isFirefox: true };

const press = (key: string, code: string, held: string): Press => ({
  key,
  code,
  isComposing: held.includes("composing"),
  ctrlKey: held.includes("ctrl"),
  metaKey: held.includes("meta"),
  shiftKey: held.includes("shift"),
  altKey: held.includes("alt"),
  getModifierState: (name) => name === "AltGraph" && held.includes("graph"),
});

test.each([
  ["a letter", "n", "KeyN", "", "N"],
  ["Caps Lock", "N", "KeyN", "", "N"],
  ["a shifted letter", "N", "KeyN", "shift", "Shift+N"],
  ["a shifted digit with Ctrl", "!", "Digit1", "ctrl shift", "Ctrl+Shift+1"],
  ["a shifted space", " ", "Space", "shift", "Shift+Space"],
  ["German slash", "/", "Digit7", "shift", "/"],
  ["German Z", "z", "KeyY", "ctrl", "Ctrl+Z"],
  ["German zoom out", "-", "Slash", "ctrl", "Ctrl+-"],
  ["German bracket on Linux", "]", "Digit9", "graph", "]"],
  ["German bracket on Windows", "]", "Digit9", "ctrl alt graph", "]"],
  ["French digit", "1", "Digit1", "shift", "1"],
  ["French dead key with Ctrl", "Dead", "BracketLeft", "ctrl shift", "Ctrl+Shift+["],
  ["Russian letter", "Л", "KeyK", "ctrl shift", "Ctrl+Shift+K"],
  ["Polish capital", "Ł", "KeyL", "ctrl alt shift graph", undefined],
  ["a dead key", "Dead", "Equal", "", undefined],
  ["an input method", "Process", "KeyN", "", undefined],
  ["Enter that ends a composition", "Enter", "Enter", "composing", undefined],
  ["a modifier alone", "Shift", "ShiftLeft", "shift", undefined],
])("the chord of %s", (_, key, code, held, chord) => {
  expect(chordOf(press(key, code, held), false)).toBe(chord);
});

test("on a Mac, Option makes symbols, and is a modifier with other keys", () => {
  expect(chordOf(press("[", "Digit5", "alt"), true)).toBe("[");
  expect(chordOf(press("å", "KeyA", "alt graph"), true)).toBe("Alt+A");
  expect(describeChord("Meta+Shift+Z", true)).toBe("⇧⌘Z");
  expect(ariaOf("Ctrl+Shift+←")).toBe("Control+Shift+ArrowLeft");
});

test("a field keeps the keys that type and move its cursor", () => {
  expect(["K", "Shift+←", "Backspace", "Enter"].every(isTyping)).toBe(true);
  expect(["Ctrl+Z", "Shift+Enter", "Alt+↑", "Esc"].some(isTyping)).toBe(false);
});

test.each([LINUX, MAC, FIREFOX])("no two defaults collide, and terminals hear theirs: %o", (system) => {
  const keysOf = (id: ShortcutId) => defaultKeys(id, system);
  for (const id of SHORTCUT_IDS) {
    for (const chord of keysOf(id)) expect(conflictsOf(id, chord, keysOf), id).toEqual([]);
    if (["app", "wall", "terminal"].includes(scopeOf(id)) && keysOf(id).length > 0)
      expect(keysOf(id).some(isFreeInTerminal), id).toBe(true);
  }
});

test("keys conflict only where both can be heard", () => {
  const keysOf = (id: ShortcutId) => defaultKeys(id, LINUX);
  expect(conflictsOf("board.filter", "N", keysOf)).toEqual(["board.new"]);
  expect(conflictsOf("board.filter", "J", keysOf)).toEqual(["page.down"]);
  expect(conflictsOf("board.filter", "W", keysOf)).toEqual([]);
  expect(conflictsOf("wall.hide", "Ctrl+Shift+C", keysOf)).toEqual(["terminal.copy"]);
});

test("keys that belong to others are refused", () => {
  expect(refusalOf("board.new", "Ctrl+W", LINUX)).toContain("browser");
  expect(refusalOf("board.new", "Ctrl+W", MAC)).toBeUndefined();
  expect(refusalOf("board.new", "Meta+V", MAC)).toContain("clipboard");
  expect(refusalOf("app.launch", "Ctrl+Shift+P", FIREFOX)).toContain("browser");
  for (const chord of ["G", "Ctrl+G", "Alt+B", "F2", "Ctrl+Shift+-"])
    expect(refusalOf("app.launch", chord, LINUX)).toContain("terminal");
  expect(refusalOf("app.launch", "Meta+G", MAC)).toBeUndefined();
  expect(refusalOf("app.palette", "Ctrl+K", LINUX)).toBeUndefined();
});

test("the manual lists the default keys", () => {
  const manual = readFileSync(new URL("../../docs/keyboard.md", import.meta.url), "utf8");
  const listed = manual
    .slice(manual.indexOf("### "))
    .split(/\r?\n/)
    .map((line) => line.replace(/ +/g, " "))
    .filter((line) => line && !/^\| (Command \||-)/.test(line));
  const rowOf = (id: ShortcutId) =>
    `| ${titleOf(id)} | ${
      defaultsOf(id)
        .map((chord) => `\`${chord}\``)
        .join(", ") || "None"
    } |`;
  expect(listed).toEqual(
    Object.entries(SCOPES).flatMap(([scope, name]) => [
      `### ${name}`,
      ...SHORTCUT_IDS.filter((id) => scopeOf(id) === scope).map(rowOf),
    ]),
  );
});

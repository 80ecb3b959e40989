import * as v from "valibot";
import { IdPrefix, Text } from "./text.ts";

/** All that can be typed from the "Needs you" list, besides a message. */
export const REPLY_KEYS = {
  up: "\x1b[A",
  down: "\x1b[B",
  left: "\x1b[D",
  right: "\x1b[C",
  tab: "\t",
  space: " ",
  y: "y",
  n: "n",
  escape: "\x1b",
  enter: "\r",
};
export type ReplyKey = keyof typeof REPLY_KEYS;

/** One key, or one option of the menu on the screen, for the item exactly as it was shown. */
export const Reply = v.strictObject({
  agent: IdPrefix,
  event: Text,
  with: v.union(
    [
      v.strictObject({ key: v.picklist(Object.keys(REPLY_KEYS) as ReplyKey[]) }),
      v.strictObject({ menu: Text, option: v.pipe(v.number(), v.integer(), v.minValue(0)) }),
    ],
    `give a menu and its option, or one of the keys ${Object.keys(REPLY_KEYS).join(", ")}`,
  ),
});
export type Reply = v.InferOutput<typeof Reply>;

const FRAME = /^[\s│┃║]+|[\s│┃║]+$/g;
const OPTION = /^([❯›>●▶→]\s*)?(\d{1,2})[.)]\s+(\S.*)$/;
// Under a menu there is room for its hints, and between two options for a description.
const MAX_GAP_LINES = 8;
const QUESTION_LINES = 6;

const wordyLines = (screen: string) =>
  screen
    .split("\n")
    .map((line) => line.replace(FRAME, ""))
    .filter((line) => /[\p{L}\p{N}]/u.test(line));

/** The rest of an option, wrapped or a description: the lines below it that are indented as far as its label. */
function detailOf(screen: string, option: string, label: string) {
  const lines = screen.split("\n");
  const at = lines.findLastIndex((line) => line.replace(FRAME, "") === option);
  const column = lines[at]?.lastIndexOf(label) ?? 0;
  const detail: string[] = [];
  for (const line of lines.slice(at + 1)) {
    const words = line.replace(FRAME, "");
    if (!words || line.indexOf(words) < column || OPTION.test(words)) break;
    detail.push(words);
  }
  return detail.join(" ");
}

/** The numbered menu at the end of a screen. A list with no pointer at one of its lines is only prose. */
export function menuOn(screen: string) {
  const lines = wordyLines(screen);
  const found: { line: string; label: string; number: number; isPointedAt: boolean }[] = [];
  let top = lines.length;
  for (let at = top - 1; at >= 0 && top - at <= MAX_GAP_LINES && found[0]?.number !== 1; at--) {
    const line = lines[at] ?? "";
    const [, pointer, number, label] = OPTION.exec(line) ?? [];
    if (!label || (found[0] && Number(number) !== found[0].number - 1)) continue;
    found.unshift({ line, label, number: Number(number), isPointedAt: pointer !== undefined });
    top = at;
  }
  const pointedAt = found.findIndex(({ isPointedAt }) => isPointedAt);
  if (found.length < 2 || found[0]?.number !== 1 || pointedAt < 0) return undefined;
  const options = found.map(({ label }) => label);
  const question = lines.slice(Math.max(0, top - QUESTION_LINES), top);
  // Its words alone, since bullets blink. Two dialogs in a row may differ in nothing else.
  const id = [...question, ...options].join("").replace(/[^\p{L}\p{N}]/gu, "");
  const details = found.map(({ line, label }) => detailOf(screen, line, label));
  return { id, options, details, pointedAt };
}

const KEY_HINT = /\benter (to )?(confirm|select)/i;
const OPTION_TO_TYPE_IN = /^(type (something|your)|enter a custom)/i;

/** Such a dialog ignores words, and takes the Enter after a "no" as a yes to whatever is marked. */
export function takesOnlyKeys(screen: string) {
  const menu = menuOn(screen);
  if (menu) return !OPTION_TO_TYPE_IN.test(menu.options[menu.pointedAt] ?? "");
  return wordyLines(screen)
    .slice(-3)
    .some((line) => KEY_HINT.test(line));
}

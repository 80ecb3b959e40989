import { TAIL_CHARS } from "../../../shared/combo.ts";
import type { Tail } from "../../../shared/handoff.ts";
import type { Frame } from "../../../shared/provider.ts";

export type Shown = {
  text: string;
  /** Whether `text` is all that the terminal ever showed. */
  complete: boolean;
  frame?: Frame;
  /** The program's last message, from elsewhere than its screen. */
  message?: string;
  /** What the program was given, if it shows that again. */
  prompt?: string;
};

// Box-drawing and block characters with nothing else on the line.
const BORDER = /^\s*[\u2500-\u259f][\s\u2500-\u259f]*$/;
const SPINNER = /^\s*[\u2801-\u28ff◐◓◑◒◴◷◶◵·✢✳✶✻✽] (?=\S)/;
const FOOT_CHARS = 8000;
// Fewer letters may be the agent's own words.
const MIN_ECHO_LETTERS = 80;

/** What stays the same from one frame of a spinner to the next. */
const spinnerWords = (line = "") => SPINNER.test(line) && line.replace(SPINNER, "").replace(/[\d.…\s]+/g, "");

/** A spinner that is drawn on a new line each time. The same mark twice is a list. */
function isEarlierFrame(line: string, next = "") {
  const words = spinnerWords(line);
  return words !== false && words === spinnerWords(next) && line.trimStart()[0] !== next.trimStart()[0];
}

function footStart(text: string, { foot }: Frame) {
  const from = Math.max(0, text.length - FOOT_CHARS);
  const found = foot ? text.slice(from).search(new RegExp(`(?<=^|\\n)(?:${foot})$`, "u")) : -1;
  return found < 0 ? undefined : from + found;
}

/** For a CLI that runs in a shell or behind a wrapper, and so has no patterns of its own. */
export const frameShownIn = (text: string, known: Frame[]) =>
  known.find((frame) => footStart(text, frame) !== undefined);

function withoutFrame(text: string, frame: Frame = { lines: [] }) {
  return frame.lines
    .reduce(
      (rest, pattern) => rest.replace(new RegExp(`^(?:${pattern})$\\n?`, "gmu"), ""),
      text.slice(0, footStart(text, frame)),
    )
    .split("\n")
    .filter((line, at, all) => !BORDER.test(line) && !isEarlierFrame(line, all[at + 1]));
}

const lettersOf = (text: string) => text.replace(/[^\p{L}\p{N}]/gu, "");

/** Puts the whole message in place of the part that is on the screen, where it is wrapped and has lost its markup. */
function withMessage(lines: string[], message: string) {
  const letters = lines.map(lettersOf);
  let rest = lettersOf(message);
  const end = letters.findLastIndex((line) => line !== "" && rest.endsWith(line)) + 1;
  let start = end;
  for (; start > 0 && rest !== ""; start--) {
    const found = rest.lastIndexOf(letters[start - 1] ?? "");
    if (found < 0) break;
    rest = rest.slice(0, found);
  }
  return [...lines.slice(0, start), "", message, "", ...lines.slice(end)];
}

/** Drops the first run of lines that spells the prompt up to its end. Its start may have left the screen. */
function withoutEcho(lines: string[], prompt: string) {
  const [letters, whole] = [lines.map(lettersOf), lettersOf(prompt)];
  for (const [last, line] of letters.entries()) {
    if (line === "" || !whole.endsWith(line)) continue;
    let [start, left] = [last + 1, whole.length];
    for (; start > 0 && left > 0 && whole.endsWith(letters[start - 1] ?? "", left); start--)
      left -= letters[start - 1]?.length ?? 0;
    if (whole.length - left >= MIN_ECHO_LETTERS) return lines.toSpliced(start, last + 1 - start);
  }
  return lines;
}

const closedUp = (text: string) =>
  text
    .replace(/\n{3,}/g, "\n\n")
    .replace(/^\n+/, "")
    .trimEnd();

/** All that was shown, less the frame. */
function outputOf({ text, frame, message, prompt }: Shown) {
  const shown = closedUp(
    text
      .split("\n")
      .map((line) => line.trimEnd())
      .join("\n"),
  );
  const unframed = withoutFrame(shown, frame);
  const lines = prompt ? withoutEcho(unframed, prompt) : unframed;
  const output = closedUp((message ? withMessage(lines, message) : lines).join("\n"));
  return { output, isFiltered: output !== shown };
}

/** The newest lines that fit, and the whole that they were taken from. */
export function cutTail(shown: Shown, limit: number): { tail: Tail; output: string } {
  const { output, isFiltered } = outputOf(shown);
  const total = output.length;
  if (total <= limit) {
    const label = !shown.complete ? "truncated" : isFiltered ? "filtered" : "complete";
    return { tail: { text: output, label, total }, output };
  }
  const lineStart = output.indexOf("\n", total - limit - 1) + 1;
  // A line is cut only where leaving it out would waste half of the room, and never inside a character.
  const isWhole = lineStart > 0 && total - lineStart >= limit / 2;
  const text = output.slice(isWhole ? lineStart : total - limit).replace(/^(?:[\udc00-\udfff]|\n+)/, "");
  return { tail: { text, label: "truncated", total }, output };
}

export const tailOf = (shown: Shown, limit = TAIL_CHARS) => cutTail(shown, limit).tail;

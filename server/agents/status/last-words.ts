import { type Line, type Screen, startsRed, textOf } from "./screen.ts";

const LIST_ITEM = /^(?:[-*•●✦⏺]\s+)?(?:[-*•]|\(?\w{1,2}[.)])\s/;
/** How CLIs show the user's own words, and a tool's output. */
const NOT_ITS_OWN = /^\s*(?:[❯›>⎿└│┃]|\$ )/;
const QUESTION = /[?？][*_`"'”’)]*(?:\s*[[(][^\])]*[\])])?$/;
const PLEA =
  /^(?:please |just )?(?:let me know (?:which|what|whether|how)|tell me|reply with|confirm|say the word|I(?:'ll| will) wait)/i;
const POLITE_END = /^(?:please |just )?let me know|^(?:otherwise|if not|if so|once you)\b/i;
const ERROR = /^\W*(?:API )?error\b[:\s]/i;

const sentencesOf = (text: string) => text.split(/(?=\s)(?<=[.?!？。][*_`"'”’)]*)\s+(?=[^\p{Ll}([])/u);

function questionEnding(lines: Line[]) {
  if (NOT_ITS_OWN.test(lines[0]?.text ?? ">")) return undefined;
  const [last = "", before = ""] = sentencesOf(textOf(lines)).reverse();
  if (QUESTION.test(last)) return last;
  if (QUESTION.test(before) && (PLEA.test(last) || POLITE_END.test(last))) return before;
  return PLEA.test(last) ? last : undefined;
}

/** The question that a turn ends on, even where a list of answers follows it. One in mid-text is not asked. */
export function closingQuestion({ paragraphs }: Screen) {
  const [last = [], before = []] = paragraphs.toReversed();
  const firstItem = last.findIndex(
    ({ words }, index) => LIST_ITEM.test(words) && (index > 0 || /^\s|^\S*[.)]/.test(last[0]?.text ?? "")),
  );
  const beforeList = firstItem === 0 ? before : last.slice(0, Math.max(firstItem, 0));
  const isPolite = POLITE_END.test(textOf(last));
  return questionEnding(last) ?? questionEnding(isPolite ? before : beforeList);
}

/** The error that a turn ends on, for a CLI that does not report one. */
export function closingError({ paragraphs }: Screen) {
  const last = paragraphs.at(-1);
  return last?.[0] && (startsRed(last[0]) || ERROR.test(last[0].words)) ? textOf(last) : undefined;
}

const FAILURE =
  /\b(?:error|fail(?:ed|ure|s)?|fatal|panic|exception|denied|not found|cannot|unable)\b|[a-z](?:Error|Exception)\b|[✖✗✕]/i;
const FAILURE_ROWS = 20;

/** The line that best says why a program failed. */
export function failingLine(text: string) {
  const lines = text
    .split("\n")
    .map((line) => line.trim())
    .filter((line) => /[\p{L}\p{N}]/u.test(line))
    .slice(-FAILURE_ROWS);
  return (
    lines.findLast((line) => FAILURE.test(line) && !/^at |\b0 (?:fail|error)/i.test(line)) ?? lines.at(-1)
  );
}

import type { Citation } from "../../../shared/request/request-draft.ts";
import type { SourcePart, Span } from "../../../shared/request/request-source.ts";

/** What is left of a text to compare, and for each unit of that, where in the text it came from. */
type Folded = { units: number[]; offsets: number[] };

const IGNORED = /[\s\p{Cc}\p{Cf}]/u;
// Scripts that put no spaces between words have no word ends to respect.
const IN_WORD = /[\p{Script=Latin}\p{Script=Cyrillic}\p{Script=Greek}\p{N}]/u;
const SURROUNDINGS = /[\s"'‘’‚“”„«».,;:…]/;

/** Evens out what mail programs and models change when they copy a character. */
const evened = (character: string) =>
  IGNORED.test(character)
    ? ""
    : character
        .replace(/["`´‘’‚‛ʼ“”„‟«»]/, "'")
        .replace(/[‐‑‒–—−]/, "-")
        .normalize("NFKD")
        .toUpperCase()
        .toLowerCase();

function fold(text: string): Folded {
  const folded: Folded = { units: [], offsets: [] };
  const known = new Map<string, string>();
  let [offset, isLineStart] = [0, true];
  for (const character of text) {
    const even: string = isLineStart && character === ">" ? "" : (known.get(character) ?? evened(character));
    if (character !== ">") known.set(character, even);
    for (let at = 0; at < even.length; at++) {
      folded.units.push(even.charCodeAt(at));
      folded.offsets.push(offset);
    }
    isLineStart = character === "\n" || (isLineStart && even === "");
    offset += character.length;
  }
  return folded;
}

/** Knuth-Morris-Pratt, since `indexOf` takes quadratic time on a source and a quote that repeat themselves. */
function* occurrences(units: number[], wanted: number[]) {
  const fallback = new Int32Array(wanted.length);
  const extend = (length: number, unit: number | undefined) => {
    let kept = length;
    while (kept > 0 && wanted[kept] !== unit) kept = fallback[kept - 1] ?? 0;
    return wanted[kept] === unit ? kept + 1 : 0;
  };
  for (let at = 1; at < wanted.length; at++) fallback[at] = extend(fallback[at - 1] ?? 0, wanted[at]);
  for (let at = 0, matched = 0; at < units.length; at++) {
    matched = extend(matched, units[at]);
    if (matched === wanted.length) yield at + 1 - matched;
  }
}

const splitsWord = (text: string, at: number) =>
  IN_WORD.test(text.charAt(at - 1)) && IN_WORD.test(text.charAt(at));

/** Whole words only: "safe" is not in "unsafe". */
function firstSpan(text: string, { units, offsets }: Folded, wanted: number[]): Span | undefined {
  for (const at of occurrences(units, wanted)) {
    const [start = 0, last = 0] = [offsets[at], offsets[at + wanted.length - 1]];
    const end = last + ((text.codePointAt(last) ?? 0) > 0xffff ? 2 : 1);
    const splitsCharacter = offsets[at - 1] === start || offsets[at + wanted.length] === last;
    if (!splitsCharacter && !splitsWord(text, start) && !splitsWord(text, end)) return { start, end };
  }
}

/** Without the quotation marks, full stop or dots that a model put around it. */
function bare(quote: string) {
  let [start, end] = [0, quote.length];
  while (start < end && SURROUNDINGS.test(quote.charAt(start))) start++;
  while (start < end && SURROUNDINGS.test(quote.charAt(end - 1))) end--;
  return quote.slice(start, end);
}

/** Gives the way to find quotes in these parts. The earliest part that holds the words counts. */
export function citingFrom(parts: Pick<SourcePart, "id" | "text">[]) {
  let folded: Folded[] | undefined;

  function find(quote: string): Citation["found"] {
    if (!/[\p{L}\p{N}]/u.test(quote)) return null;
    folded ??= parts.map(({ text }) => fold(text));
    for (const wording of new Set([quote, bare(quote)])) {
      const { units } = fold(wording);
      for (const [at, { id, text }] of parts.entries()) {
        const span = folded[at] && firstSpan(text, folded[at], units);
        if (span) return { part: id, ...span };
      }
    }
    return null;
  }

  return (quotes: string[]): Citation[] =>
    [...new Set(quotes.map((quote) => quote.trim()))].flatMap((quote) =>
      quote ? { quote, found: find(quote) } : [],
    );
}

import { diffArrays } from "diff";
import type { Line } from "./lines.ts";

/** From the first character to the one after the last. */
export type Span = [number, number];
/** Where each stretch of one colour ends. */
export type Colors = { end: number; color: string | undefined }[];
export type Piece = { text: string; color?: string; isChanged: boolean; isFound: boolean; isHidden: boolean };

// Comparing words takes the product of a line's length and its edits.
const MAX_COMPARED_CHARS = 1000;
const MAX_WORD_EDITS = 60;
// With less in common, two lines are different lines, and marks would only be noise.
const MIN_SHARED = 0.35;

const wordsOf = (text: string) => text.match(/[\p{L}\p{M}\p{N}_]+|\s+|./gsu) ?? [];

/** The words of a line that its counterpart lacks. */
export function changedWords({ kind, text, pair }: Line): Span[] {
  if (!pair || Math.max(text.length, pair.text.length) > MAX_COMPARED_CHARS) return [];
  const [old, now] = kind === "added" ? [pair.text, text] : [text, pair.text];
  const changes = diffArrays(wordsOf(old), wordsOf(now), { maxEditLength: MAX_WORD_EDITS }) ?? [];
  const spans: Span[] = [];
  let [at, shared] = [0, 0];
  for (const { value, added, removed } of changes) {
    if (kind === "added" ? removed : added) continue;
    const words = value.join("");
    if (added || removed) spans.push([at, at + words.length]);
    else shared += words.replace(/\s/g, "").length;
    at += words.length;
  }
  const longest = Math.max(...[old, now].map((one) => one.replace(/\s/g, "").length));
  return shared >= MIN_SHARED * longest ? spans : [];
}

export const spansOf = (text: string, pattern: RegExp | undefined): Span[] =>
  pattern ? [...text.matchAll(pattern)].map(({ index, 0: found }) => [index, index + found.length]) : [];

// Controls, and what has no width or reorders text: code can hide behind them. Emoji need the joiner, so it is left.
const HIDDEN = /[^\P{Cc}\t]|[\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]/gu;

/** The text, cut wherever its colour or a mark changes. */
export function piecesOf(text: string, colors: Colors, changed: Span[], found: Span[]): Piece[] {
  const hidden = spansOf(text, HIDDEN);
  const cuts = new Set([...colors.map(({ end }) => end), ...[changed, found, hidden].flat(2), text.length]);
  const ends = [...cuts].filter((end) => end > 0 && end <= text.length).sort((one, other) => one - other);
  /** Asked in rising order, so each list is gone through once. */
  function covers(spans: Span[]) {
    let next = 0;
    return (at: number) => {
      while ((spans[next]?.[1] ?? Infinity) <= at) next++;
      return (spans[next]?.[0] ?? Infinity) <= at;
    };
  }
  const [isChanged, isFound, isHidden] = [covers(changed), covers(found), covers(hidden)];
  return ends.map((end, index) => {
    const start = ends[index - 1] ?? 0;
    return {
      text: text.slice(start, end),
      color: colors.find((stretch) => stretch.end > start)?.color,
      isChanged: isChanged(start),
      isFound: isFound(start),
      isHidden: isHidden(start),
    };
  });
}

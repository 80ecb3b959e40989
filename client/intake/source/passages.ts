import type { FieldName } from "../../../shared/request/request-draft.ts";
import type { Span } from "../../../shared/request/request-source.ts";

export type Cited = Span & { field: FieldName };
export type Passage = Span & { isQuoted: boolean };
export type Piece = Span & { fields: FieldName[] };

// The browser lays out only the blocks in sight.
const BLOCK_CHARS = 4000;
// Each fold is an element. Past this many, quotes are shown as they are.
const MAX_FOLDS = 200;

export const overlaps = (one: Span, other: Span) => one.start < other.end && other.start < one.end;

/** The whole text, as the writer's own words and the mails that they quote. */
export function passagesOf(text: string, quoted: Span[]) {
  const passages: Passage[] = [];
  let at = 0;
  function reach(end: number, isQuoted: boolean) {
    if (end <= at) return;
    passages.push({ start: at, end, isQuoted });
    at = end;
  }
  for (const { start, end } of quoted.slice(0, MAX_FOLDS)) {
    reach(start, false);
    reach(text[end] === "\n" ? end + 1 : end, true);
  }
  reach(text.length, false);
  return passages;
}

/** Cuts after a line where it can, else after a word, and never inside a character. */
export function blocksOf(text: string, { start, end }: Span) {
  const blocks: Span[] = [];
  let at = start;
  while (end - at > BLOCK_CHARS) {
    const next = text.slice(at, at + BLOCK_CHARS);
    const length =
      next.lastIndexOf("\n") + 1 || next.lastIndexOf(" ") + 1 || next.replace(/[\ud800-\udbff]$/, "").length;
    blocks.push({ start: at, end: at + length });
    at += length;
  }
  return [...blocks, { start: at, end }];
}

/** A block, cut wherever a citation begins or ends, so that overlapping ones share a piece. */
export function piecesOf(block: Span, cited: Cited[]): Piece[] {
  const inside = cited.filter((span) => overlaps(span, block));
  const cuts = inside
    .flatMap(({ start, end }) => [start, end])
    .filter((at) => at > block.start && at < block.end);
  const ends = [...new Set([...cuts, block.end])].sort((one, other) => one - other);
  return ends.map((end, index) => {
    const piece = { start: ends[index - 1] ?? block.start, end };
    const fields = inside.filter((span) => overlaps(span, piece)).map(({ field }) => field);
    return { ...piece, fields: [...new Set(fields)] };
  });
}

import type { Side } from "../../../shared/review.ts";
import type { Gap, Line } from "./lines.ts";

/** An unchanged line is on both sides. Only the split view puts two different lines into one row. */
export type LinesRow = { type: "lines"; path: string; old?: Line; new?: Line };
type GapRow = { type: "gap"; path: string; gap: Gap };
export type RemarkRow = { type: "comment" | "draft" | "finding"; path: string; id: string };
/** `summary` stands for what has no lines, and `gone` heads the comments on files that have left the diff. */
export type Row = { type: "file" | "summary" | "gone"; path: string } | LinesRow | GapRow | RemarkRow;

export function rowsOfParts(path: string, parts: (Line[] | Gap)[], isSplit: boolean) {
  const rows: Row[] = [];
  for (const part of parts) {
    if (!Array.isArray(part)) rows.push({ type: "gap", path, gap: part });
    else
      for (const line of part) {
        const pair = isSplit ? line.pair : undefined;
        if (line.kind === "same") rows.push({ type: "lines", path, old: line, new: line });
        else if (line.kind === "removed") rows.push({ type: "lines", path, old: line, new: pair });
        else if (!pair) rows.push({ type: "lines", path, old: undefined, new: line });
      }
  }
  return rows;
}

export const lineOf = (row: Row | undefined, side: Side) => (row?.type === "lines" ? row[side] : undefined);

export const numberOf = (row: Row | undefined, side: Side) => lineOf(row, side)?.[side];

export const isChange = (row: Row | undefined) => row?.type === "lines" && row.old !== row.new;

/** A comment, draft or finding, and the line below which it belongs. */
export type Pinned = { row: RemarkRow; side: Side; line?: number };

/** What has no line, or one that is not shown, goes right below the file's name. */
export function withRemarks(rows: Row[], remarks: Pinned[]) {
  const waiting = Map.groupBy(remarks, ({ side, line }) => `${side}${line ?? 0}`);
  const all: Row[] = [];
  for (const row of rows) {
    all.push(row);
    for (const side of ["old", "new"] as const) {
      const key = `${side}${numberOf(row, side)}`;
      for (const remark of waiting.get(key) ?? []) all.push(remark.row);
      waiting.delete(key);
    }
  }
  all.splice(1, 0, ...[...waiting.values()].flat().map(({ row }) => row));
  return all;
}

// So many lines on each side tell apart the lines that have the same text.
const NEIGHBOURS = [-3, -2, -1, 1, 2, 3];

/** How well `other` stands for `line`, after an edit to their file: the same text first, then the nearest. */
function likeness(line: Line, other: Line, side: Side) {
  const distance = Math.abs((line[side] ?? 0) - (other[side] ?? 0));
  const nearness = 1 / (2 + distance);
  if (line.text !== other.text) return nearness;
  const agreeing = NEIGHBOURS.filter(
    (step) => line.run[line.at + step]?.text === other.run[other.at + step]?.text,
  );
  return 1 + agreeing.length + nearness;
}

/** Where the reader's row is among new rows: itself, its line, its file, or what came next. -1 without rows. */
export function findAgain(row: Row, before: Row[], rows: Row[]): number {
  const same = rows.indexOf(row);
  if (same >= 0) return same;
  const start = rows.findIndex(({ path }) => path === row.path);
  if (start < 0) {
    const remaining = new Set(rows);
    const next = before.slice(before.indexOf(row)).find((later) => remaining.has(later));
    return next ? rows.indexOf(next) : rows.length - 1;
  }
  if ("id" in row) {
    const above = before[before.indexOf(row) - 1];
    return above ? findAgain(above, before, rows) : start;
  }
  // The old numbers stay as they are while the work goes on.
  const old = row.type === "gap" ? row.gap.old : numberOf(row, "old");
  const line = lineOf(row, "new");
  let best = { at: start, score: 0 };
  for (let at = start, other = rows[at]; other?.path === row.path; other = rows[++at]) {
    const othersOld = other.type === "gap" ? other.gap.old : numberOf(other, "old");
    const othersLine = lineOf(other, "new");
    let score = 0;
    if (old !== undefined && othersOld !== undefined) score = 1 / (1 + Math.abs(old - othersOld));
    else if (old === undefined && line && othersLine) score = likeness(line, othersLine, "new");
    if (score > best.score) best = { at, score };
  }
  return best.at;
}

/** The number of the nearest line with this text. */
export function nearestWithText(rows: Row[], side: Side, text: string, near: number) {
  let best: number | undefined;
  for (const row of rows) {
    const at = lineOf(row, side)?.text === text ? numberOf(row, side) : undefined;
    if (at !== undefined && (best === undefined || Math.abs(at - near) < Math.abs(best - near))) best = at;
  }
  return best;
}

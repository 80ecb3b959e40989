export type Line = {
  kind: "added" | "removed" | "same";
  text: string;
  ending: "lf" | "crlf" | "none";
  old?: number;
  new?: number;
  /** The line that this one replaces, or is replaced by. */
  pair?: Line;
  /** The lines that it stands among without a gap, and its place there. */
  run: Line[];
  at: number;
};

type Numbers = { old: number; new: number };

/** `start` has the numbers of its first line, and `next` those of the line after its last. */
export type Hunk = { start: Numbers; next: Numbers; heading: string; lines: Line[] };

/** Unchanged lines that are not shown. At the end of a file that has not been read, their count is not known. */
export type Gap = Numbers & { count?: number; heading: string; isLast: boolean };

/** The file as it was, and which of its lines have been asked for, each range with its first and last. */
export type Context = { lines: string[]; ranges: [number, number][] };

const KINDS: Record<string, Line["kind"]> = { "+": "added", "-": "removed", " ": "same" };
const HEAD = /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@ ?(.*)/;
// What git shows around a change.
const CONTEXT_LINES = 3;

function append(run: Line[], kind: Line["kind"], raw: string, numbers: Numbers) {
  const isCrlf = raw.endsWith("\r");
  run.push({
    kind,
    text: isCrlf ? raw.slice(0, -1) : raw,
    ending: isCrlf ? "crlf" : "lf",
    old: kind === "added" ? undefined : numbers.old++,
    new: kind === "removed" ? undefined : numbers.new++,
    pair: undefined,
    run,
    at: run.length,
  });
}

/** The first removed line goes with the first of those that are added after it, and so on. */
function pairUp(lines: Line[]) {
  let removed: Line[] = [];
  let paired = 0;
  for (const line of lines) {
    const startsRemoval = line.kind === "removed" && lines[line.at - 1]?.kind !== "removed";
    if (line.kind === "same" || startsRemoval) [removed, paired] = [[], 0];
    if (line.kind === "removed") removed.push(line);
    const other = line.kind === "added" && removed[paired++];
    if (other) [line.pair, other.pair] = [other, line];
  }
}

export function parseHunks(text: string) {
  const hunks: Hunk[] = [];
  for (const raw of text.split("\n")) {
    const [hunk, kind] = [hunks.at(-1), KINDS[raw.charAt(0)]];
    if (hunk && kind) append(hunk.lines, kind, raw.slice(1), hunk.next);
    else if (raw.startsWith("\\")) Object.assign(hunk?.lines.at(-1) ?? {}, { ending: "none" });
    else if (raw) {
      const [, old, oldCount, now, newCount, heading = ""] = HEAD.exec(raw) ?? [];
      // A side without lines names the line before.
      const start = {
        old: Number(old) + Number(oldCount === "0"),
        new: Number(now) + Number(newCount === "0"),
      };
      hunks.push({ start, next: { ...start }, heading, lines: [] });
    }
  }
  for (const { lines } of hunks) pairUp(lines);
  return hunks;
}

/** What lies between two hunks, with the asked-for lines filled in. */
function between(gap: Gap, context: Context | undefined) {
  if (!context) return gap.count === 0 ? [] : [gap];
  const parts: (Line[] | Gap)[] = [];
  const numbers = { old: gap.old, new: gap.new };
  const end = gap.count === undefined ? context.lines.length + 1 : gap.old + gap.count;
  const isShown = () => context.ranges.some(([first, last]) => first <= numbers.old && numbers.old <= last);
  while (numbers.old < end) {
    const run: Line[] = [];
    while (numbers.old < end && isShown()) append(run, "same", context.lines[numbers.old - 1] ?? "", numbers);
    if (run.length > 0) parts.push(run);
    const nextShown = Math.min(
      end,
      ...context.ranges.map(([first]) => first).filter((at) => at > numbers.old),
    );
    const count = nextShown - numbers.old;
    const isFinal = nextShown === end;
    if (count > 0)
      parts.push({ ...numbers, count, heading: isFinal ? gap.heading : "", isLast: gap.isLast && isFinal });
    numbers.old += count;
    numbers.new += count;
  }
  return parts;
}

/** A file that is there before and after, from top to bottom: runs of lines, and the gaps between them. */
export function partsOf(hunks: Hunk[], context: Context | undefined) {
  const parts: (Line[] | Gap)[] = [];
  let from = { old: 1, new: 1 };
  for (const { start, next, heading, lines } of hunks) {
    parts.push(...between({ ...from, count: start.old - from.old, heading, isLast: false }, context), lines);
    from = next;
  }
  const tail = hunks.at(-1)?.lines.slice(-CONTEXT_LINES) ?? [];
  const mayGoOn = tail.every(({ kind, ending }) => kind === "same" && ending !== "none");
  if (mayGoOn) parts.push(...between({ ...from, heading: "", isLast: true }, context));
  return parts;
}

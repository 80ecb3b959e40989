import { createContext, createEffect, createMemo, createSignal, untrack, useContext } from "solid-js";
import { MusterError } from "../../shared/error.ts";
import type { Side } from "../../shared/review.ts";
import type { OnWork } from "../../shared/work.ts";
import { settled } from "../ui/settled.ts";
import { showError } from "../ui/toasts.tsx";
import { createCursor } from "./diff/cursor.ts";
import type { ShownFile } from "./diff/file.ts";
import { numberOf, type Row, withRemarks } from "./diff/rows.ts";
import { createSearch } from "./diff/search.ts";
import { createSyntax } from "./diff/syntax.ts";
import { createFiles } from "./files.ts";
import { createFindings } from "./findings.ts";
import type { Live, LiveState } from "./live.ts";
import { createOverlaps } from "./overlaps.ts";
import { createPins, sideOf } from "./pins.ts";
import { createRemarks } from "./remarks.ts";

const GONE: Row = { type: "gone", path: "" };

/** Everything that the parts of one work's review screen share. */
export function createReading(on: OnWork, live: Live, state: () => LiveState) {
  const work = settled(() => state().work);
  const verdict = settled(() => state().verdict);
  // A new verdict makes the panels ask again, as new code does.
  const judged = settled(() => ({ code: state().code, verdict: verdict() }));
  const code = () => judged().code;
  const diff = createMemo(() => state().diff);
  const files = createFiles(work().key, diff);
  const remarks = createRemarks(on, work().key, live);
  const findings = createFindings(work().key);
  const pins = createPins(remarks, findings, files.get);
  const [filter, setFilter] = createSignal("");
  const listed = createMemo(() => {
    const words = filter().toLowerCase().split(/\s+/);
    return files.all().filter(({ path }) => words.every((word) => path.toLowerCase().includes(word)));
  });

  const rows = createMemo(() => {
    const all: Row[] = [];
    for (const file of listed()) {
      const pinned = file.isFolded() ? undefined : pins().get(file.path);
      for (const row of pinned ? withRemarks(file.rows(), pinned) : file.rows()) all.push(row);
    }
    const gone = [...pins()].flatMap(([path, pinned]) =>
      files.get(path) ? [] : pinned.map(({ row }) => row),
    );
    return gone.length > 0 ? all.concat(GONE, gone) : all;
  });
  const cursor = createCursor(rows);

  createEffect(() => {
    for (const { path, side, line, endLine, isOutdated } of remarks.comments()) {
      const file = isOutdated ? undefined : files.get(path);
      file?.hunks();
      untrack(() => file?.reveal(side, line, endLine).catch(showError));
    }
  });

  createEffect(() => {
    for (const { file: path, line } of findings().map(({ finding }) => finding)) {
      const file = files.get(path);
      file?.hunks();
      untrack(() => file?.reveal(sideOf(file), line).catch(showError));
    }
  });

  /** Unfolds whatever hides that place, and goes there. */
  async function open(path: string, at?: { side: Side; line: number } | { remark: string }) {
    const file = files.get(path);
    if (file && !listed().includes(file)) setFilter("");
    if (at) file?.setFolded(false);
    if (at && file?.isLeftOut()) await file.load();
    if (at && "line" in at) await file?.reveal(at.side, at.line);
    const isIt = (row: Row) =>
      at && ("remark" in at ? "id" in row && row.id === at.remark : numberOf(row, at.side) === at.line);
    const exact = rows().findIndex((row) => row.path === path && isIt(row));
    if (exact < 0 && !file) throw new MusterError("not-found", `${path} is not changed in this diff.`);
    if (exact >= 0) cursor.go(exact, "center");
    else
      cursor.go(
        rows().findIndex((row) => row.path === path),
        "start",
      );
  }

  return {
    on,
    work,
    code,
    verdict,
    diff,
    files,
    remarks,
    filter,
    setFilter,
    listed,
    rows,
    cursor,
    open,
    isMerged: createMemo(() => state().isMerged),
    refresh: live.refresh,
    search: createSearch(rows, cursor),
    colorsOf: createSyntax(),
    findings,
    overlaps: createOverlaps(work),
    findingsIn: (path: string) => findings().flatMap(({ finding }) => (finding.file === path ? finding : [])),
    remarkCount: (path: string) =>
      pins()
        .get(path)
        ?.filter(({ row }) => row.type !== "finding").length ?? 0,

    /** Begins a comment on the selected lines. */
    comment() {
      const lines = cursor.lines();
      const file = files.get(lines?.path)?.data();
      const blob = lines && file?.[lines.side]?.id;
      if (file?.kind === "submodule")
        showError("A submodule has no lines to comment on. Send a note instead.");
      else if (lines && blob) remarks.begin({ ...lines, blob });
    },

    /** Ticking folds the file, and brings up what follows it. */
    toggleViewed(file: ShownFile) {
      const isAtTop = rows()[cursor.top()]?.path === file.path;
      files.setViewed(file, !file.isViewed());
      queueMicrotask(() => {
        const head = rows().findIndex(({ path }) => path === file.path);
        cursor.go(head, isAtTop ? "start" : "nearest");
      });
    },
  };
}

export type Reading = ReturnType<typeof createReading>;

export const ReadingContext = createContext<Reading>();

export function useReading() {
  const reading = useContext(ReadingContext);
  if (!reading) throw new Error("This part of the page needs a work under review.");
  return reading;
}

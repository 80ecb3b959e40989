import {
  createContext,
  createEffect,
  createMemo,
  createSignal,
  mapArray,
  untrack,
  useContext,
} from "solid-js";
import * as v from "valibot";
import { answerOf } from "../../shared/answer.ts";
import { MusterError } from "../../shared/error.ts";
import type { DiffFile, Side } from "../../shared/review.ts";
import type { OnWork } from "../../shared/work.ts";
import { routes, useProject } from "../api/project.ts";
import { settled } from "../ui/settled.ts";
import { createStored } from "../ui/stored.ts";
import { showError } from "../ui/toasts.tsx";
import { createCursor } from "./diff/cursor.ts";
import { createFile, type FileSources, type ShownFile } from "./diff/file.ts";
import {
  nearestWithText,
  numberOf,
  type Pinned,
  type RemarkRow,
  type Row,
  withRemarks,
} from "./diff/rows.ts";
import { createSearch } from "./diff/search.ts";
import { createSyntax } from "./diff/syntax.ts";
import { inTreeOrder } from "./diff/tree.ts";
import { createFindings, type PlacedFinding } from "./findings.ts";
import type { Live, LiveState } from "./live.ts";
import { createOverlaps } from "./overlaps.ts";
import { view } from "./preferences.ts";
import { createRemarks, type Remarks } from "./remarks.ts";

/** The diff's files in the tree's order, with what the reader has ticked. */
function createFiles(key: string, diff: () => LiveState["diff"]) {
  const { id: project, param } = useProject();
  const viewed = createStored(
    `review.viewed.${project}.${key}`,
    v.array(v.tuple([v.string(), v.string()])),
    [],
  );
  const marks = createMemo(() => new Map(viewed.value()));
  const readBlob = async (id: string, path?: string) =>
    (await answerOf(routes.review.blobs[":id"].$get({ param: { ...param, id }, query: { path } }))).base64;
  const readText = async (id: string, path?: string) =>
    new TextDecoder().decode(Uint8Array.from(atob(await readBlob(id, path)), (byte) => byte.charCodeAt(0)));
  const sources: FileSources = {
    isSplit: view.isSplit.value,
    viewedAs: (path) => marks().get(path),
    readText,
    async readHunks(file) {
      const query = { ...diff().code, space: diff().space, file };
      const hunks = (await answerOf(routes.review.diff.$get({ param, query })))[0]?.hunks;
      if (typeof hunks === "string") return hunks;
      throw new MusterError("refused", `The changes to ${file} are too large to show. Open it in an editor.`);
    },
  };

  const latest = createMemo(() => new Map(diff().files.map((file) => [file.path, file])));
  const all = createMemo(
    mapArray(
      createMemo(() => inTreeOrder([...latest().keys()])),
      (path) => {
        let last: DiffFile;
        // A file that has left the diff may be asked for once more before it is dropped.
        const data = () => (last = latest().get(path) ?? last);
        return createFile(path, data, sources);
      },
    ),
  );
  const byPath = createMemo(() => new Map(all().map((file) => [file.path, file])));

  function setViewed(file: ShownFile, isViewed: boolean) {
    file.forgetFolding();
    viewed.update((before) => {
      const others = before.filter(([path]) => path !== file.path);
      return isViewed ? [...others, [file.path, file.mark()]] : others;
    });
  }
  return { all, get: (path: string | undefined) => byPath().get(path ?? ""), setViewed, readBlob, readText };
}

/** A finding counts lines in the file as it is, unless that was deleted. */
const sideOf = (file: ShownFile | undefined): Side => (file?.data().status === "deleted" ? "old" : "new");

/** Where each comment, draft and finding belongs, by path. Their rows stay the same objects, so a field keeps its caret. */
function createPins(
  remarks: Remarks,
  findings: () => PlacedFinding[],
  fileAt: (path: string) => ShownFile | undefined,
) {
  const drafted = settled(() => remarks.drafts().flatMap(({ id, lines }) => (lines ? { id, ...lines } : [])));
  const known = new Map<string, RemarkRow>();
  function rowFor(type: RemarkRow["type"], id: string, path: string) {
    const row = known.get(id + path) ?? { type, id, path };
    known.set(id + path, row);
    return row;
  }
  return createMemo(() => {
    const pins: Pinned[] = remarks.comments().map(({ id, path, side, endLine, isOutdated }) => ({
      row: rowFor("comment", id, path),
      side,
      line: isOutdated ? undefined : endLine,
    }));
    for (const { id, path, side, blob, endLine, lastText } of drafted()) {
      const file = fileAt(path);
      const isAsItWas = file?.data()[side]?.id === blob;
      const line = isAsItWas ? endLine : nearestWithText(file?.rows() ?? [], side, lastText, endLine);
      pins.push({ row: rowFor("draft", id, path), side, line });
    }
    for (const { id, finding } of findings())
      if (fileAt(finding.file))
        pins.push({
          row: rowFor("finding", id, finding.file),
          side: sideOf(fileAt(finding.file)),
          line: finding.line,
        });
    return Map.groupBy(pins, ({ row }) => row.path);
  });
}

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

import { createMemo, createSignal } from "solid-js";
import type { DiffFile, Side } from "../../../shared/review.ts";
import { type Context, parseHunks, partsOf } from "./lines.ts";
import { type Row, rowsOfParts } from "./rows.ts";

export type FileSources = {
  isSplit(): boolean;
  /** The mark that the file had when it was ticked. */
  viewedAs(path: string): string | undefined;
  readText(blob: string): Promise<string>;
  readHunks(path: string): Promise<string | null>;
};

const LOCK_FILE = /(^|\/)(package-lock\.json|pnpm-lock\.yaml|go\.sum|[^/]+\.lock)$/;
// Around a line that a comment or a link points to.
const AROUND = 3;

export type ShownFile = ReturnType<typeof createFile>;

/** One path of the diff. It stays while the file changes, and so does the context that was asked for. */
export function createFile(path: string, latest: () => DiffFile, sources: FileSources) {
  const markOf = (file: DiffFile) =>
    [file.old, file.new].map((one) => `${one?.id.slice(0, 12)}.${one?.mode}`).join();
  const data = createMemo(latest);
  const mark = createMemo(() => markOf(data()));
  const isViewed = createMemo(() => sources.viewedAs(path) === mark());
  const [chosen, setChosen] = createSignal<{ isFolded: boolean; wasViewed: boolean }>();
  const isLockFile = LOCK_FILE.test(path);
  const isFolded = createMemo(() =>
    chosen()?.wasViewed === isViewed() ? chosen()?.isFolded === true : isViewed() || isLockFile,
  );
  const [loaded, setLoaded] = createSignal<{ mark: string; hunks: string | null }>();
  const text = createMemo(() => data().hunks ?? (loaded()?.mark === mark() ? loaded()?.hunks : undefined));
  const hunks = createMemo(() => parseHunks(text() ?? ""));
  const [context, setContext] = createSignal<Context & { blob: string }>();

  const hasContext = createMemo(() => {
    const { kind, old, new: now } = data();
    const isText = kind === "text" && old?.mode.startsWith("100") && old.bytes > 0;
    return Boolean(isText && now?.bytes && typeof text() === "string");
  });
  const oldBlob = createMemo(() => data().old?.id);
  const parts = createMemo(() =>
    hasContext()
      ? partsOf(hunks(), context()?.blob === oldBlob() ? context() : undefined)
      : hunks().map(({ lines }) => lines),
  );
  const [head, summary]: [Row, Row] = [
    { type: "file", path },
    { type: "summary", path },
  ];
  const rows = createMemo(() => {
    if (isFolded()) return [head];
    const top: Row[] = hunks().length === 0 ? [head, summary] : [head];
    return top.concat(rowsOfParts(path, parts(), sources.isSplit()));
  });

  /** Shows unchanged lines, counted in the file as it was. */
  async function expand(first: number, last: number) {
    const blob = oldBlob();
    if (!blob) return;
    const lines = context()?.blob === blob ? context()?.lines : undefined;
    const all = lines ?? (await sources.readText(blob)).replace(/\n$/, "").split("\n");
    setContext((before) => ({
      blob,
      lines: all,
      ranges: [...(before?.blob === blob ? before.ranges : []), [first, last]],
    }));
  }

  /** Shows a line, if it lies in a gap. */
  async function reveal(side: Side, first: number, last = first) {
    for (const gap of parts()) {
      if (Array.isArray(gap)) continue;
      const [from, to] = [first + gap.old - gap[side], last + gap.old - gap[side]];
      if (to >= gap.old && from < gap.old + (gap.count ?? Infinity)) await expand(from - AROUND, to + AROUND);
    }
  }

  return {
    path,
    data,
    mark,
    rows,
    hunks,
    isViewed,
    isFolded,
    isLockFile,
    expand,
    reveal,
    /** It was ticked, and has changed since. */
    hasFallen: () => sources.viewedAs(path) !== undefined && !isViewed(),
    isLeftOut: () => typeof text() !== "string",
    setFolded: (isFolded: boolean) => setChosen({ isFolded, wasViewed: isViewed() }),
    forgetFolding: () => setChosen(undefined),
    load: async () => setLoaded({ mark: mark(), hunks: await sources.readHunks(path) }),
  };
}

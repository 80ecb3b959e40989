import { batch, createComputed, createMemo, createSignal, on } from "solid-js";
import type { VListHandle } from "virtua/solid";
import type { Side } from "../../../shared/review.ts";
import { findAgain, lineOf, type Row } from "./rows.ts";

/** The height of a file's name, which lies over the top of the list. */
const HEAD_PX = 34;

export type Cursor = ReturnType<typeof createCursor>;

/** The reader's place: what is at the top, the row that keys act on, and the lines that are selected. */
export function createCursor(rows: () => Row[]) {
  const [at, setAt] = createSignal(-1);
  const [from, setFrom] = createSignal(-1);
  const [side, setSide] = createSignal<Side>("new");
  const [top, setTop] = createSignal(0);
  const [scrolled, setScrolled] = createSignal(0);
  let list: VListHandle | undefined;
  let box: HTMLElement | undefined;
  let moves = 0;

  const indexAt = (px: number) => list?.findItemIndex(list.scrollOffset + px) ?? 0;

  function scrollTo(index: number, align: "start" | "center" | "nearest") {
    if (!list) return;
    moves++;
    const isAbove = list.getItemOffset(index) < list.scrollOffset + HEAD_PX;
    if (align === "start" || (align === "nearest" && isAbove))
      list.scrollToIndex(index, { offset: rows()[index]?.type === "file" ? 0 : -HEAD_PX });
    else list.scrollToIndex(index, { align });
  }

  // This runs before the list takes the new rows, so it still knows where the old ones were.
  createComputed(
    on(rows, (now, before = []) => {
      const again = (index: number) => (before[index] ? findAgain(before[index], before, now) : -1);
      const first = indexAt(0);
      const [offset, next] = [list ? list.scrollOffset - list.getItemOffset(first) : 0, again(first)];
      batch(() => [setAt(again), setFrom(again), setTop(Math.max(0, next))]);
      if (next < 0 || next === first || list?.scrollOffset === 0) return;
      const movesBefore = moves;
      queueMicrotask(() => moves === movesBefore && list?.scrollToIndex(next, { offset }));
    }),
  );

  const span = createMemo(() => [Math.min(at(), from()), Math.max(at(), from())] as const);

  function select(index: number, extend = false) {
    if (extend && rows()[index]?.path !== rows()[from()]?.path) return;
    batch(() => [setAt(index), extend || setFrom(index)]);
  }

  /** Keys start from what is in sight, also after scrolling by mouse. */
  const start = () => (at() >= indexAt(0) && at() <= indexAt(list?.viewportSize ?? 0) ? at() : indexAt(0));

  return {
    at,
    side,
    setSide,
    top,
    select,
    start,
    row: () => rows()[at()],
    isSelected: (index: number) => span()[0] <= index && index <= span()[1],
    attach(handle: VListHandle | undefined) {
      list = handle;
    },
    attachBox(element: HTMLElement) {
      box = element;
    },
    focus: () => box?.focus({ preventScroll: true }),
    noteScroll: (offset: number) => batch(() => [setTop(indexAt(1)), setScrolled(offset)]),
    /** The row at the top, unless it is a file's name that is wholly in sight. */
    rowBelowName() {
      const row = rows()[top()];
      return row?.type === "file" && scrolled() <= (list?.getItemOffset(top()) ?? 0) + 1 ? undefined : row;
    },
    /** How far the next file's name has pushed that of the file at the top. */
    pushedPx() {
      const reached = list?.findItemIndex(scrolled() + HEAD_PX) ?? 0;
      const isNextName = reached > top() && rows()[reached]?.path !== rows()[top()]?.path;
      return list && isNextName ? scrolled() + HEAD_PX - list.getItemOffset(reached) : 0;
    },
    /** The file that the reader is in. */
    path: createMemo(on([scrolled, at, rows], () => rows()[start()]?.path)),
    pageRows: () => Math.max(1, indexAt(list?.viewportSize ?? 0) - indexAt(0) - 3),

    go(index: number, align: "start" | "center" | "nearest" = "nearest", extend = false) {
      if (!rows()[index]) return;
      select(index, extend);
      scrollTo(at(), align);
    },

    /** The selected lines of one side: the chosen one, if it has any. */
    lines() {
      const selected = rows().slice(span()[0], span()[1] + 1);
      for (const one of [side(), "new", "old"] as const) {
        const lines = selected.flatMap((row) => lineOf(row, one) ?? []);
        const [line, last] = [lines[0]?.[one], lines.at(-1)];
        const [path, endLine] = [selected[0]?.path, last?.[one]];
        if (path && line && last && endLine) return { path, side: one, line, endLine, lastText: last.text };
      }
      return undefined;
    },
  };
}

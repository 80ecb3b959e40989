import { createMemo, createSignal } from "solid-js";
import { asPattern } from "../../../shared/text.ts";
import type { Cursor } from "./cursor.ts";
import type { Row } from "./rows.ts";

/** Finds text in the diff. The browser's own search would see only the rows that are drawn. */
export function createSearch(rows: () => Row[], cursor: Cursor) {
  const [text, setText] = createSignal<string>();
  const pattern = createMemo(() => {
    const literal = asPattern(text() ?? "");
    return literal ? new RegExp(literal, "gi") : undefined;
  });
  const found = createMemo(() => {
    const wanted = pattern();
    const has = (line?: { text: string }) => wanted && line && line.text.search(wanted) >= 0;
    return wanted
      ? rows().flatMap((row, at) => (row.type === "lines" && (has(row.old) || has(row.new)) ? at : []))
      : [];
  });

  /** With 0 it stays on a row that still matches. */
  function step(by: -1 | 0 | 1) {
    const from = cursor.at() < 0 || by === 0 ? cursor.start() : cursor.at();
    const next =
      by < 0
        ? (found().findLast((at) => at < from) ?? found().at(-1))
        : (found().find((at) => at >= from + by) ?? found()[0]);
    if (next !== undefined) cursor.go(next, "center");
  }

  return { text, setText, pattern, found, step };
}

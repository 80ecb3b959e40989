import { type Command, titled, useCommands } from "../commands/commands.ts";
import { openMenuIn } from "../commands/controls.ts";
import { takeUndo } from "../ui/toasts.tsx";
import { isChange, type Row } from "./diff/rows.ts";
import { expandGap } from "./diff/Unlined.tsx";
import { view } from "./preferences.ts";
import type { Reading } from "./reading.ts";

const element = (selector: string) => document.querySelector<HTMLElement>(selector);

/** Elsewhere, Enter, Space and the arrows keep their own meaning. */
const inDiff = (target: Element, chord: string) =>
  !/(\w\w|[←→↑↓])$/.test(chord) ||
  target === document.body ||
  (target.closest(".diff-rows") !== null && !target.closest("button, a, input"));

/** What moves in the diff, or acts on its row. */
function diffCommands(reading: Reading): Command[] {
  const { cursor, rows, files, remarks } = reading;
  const from = cursor.start();
  const row = rows()[from];
  const file = files.get(row?.path);
  const comment = remarks.comments().find(({ id }) => row?.type === "comment" && id === row.id);
  const step =
    (by: number, isSelecting = false) =>
    () => {
      const to = from === cursor.at() ? from + by : from + Math.max(0, by);
      cursor.go(Math.max(0, Math.min(rows().length - 1, to)), "nearest", isSelecting);
    };
  const seek = (by: number, align: "start" | "center", isIt: (one: Row, at: number) => boolean) => () => {
    for (let at = from + by, one = rows()[at]; one; at += by, one = rows()[at])
      if (isIt(one, at)) return cursor.go(at, align);
  };
  const startsChange = (one: Row, at: number) =>
    isChange(one) && !isChange(rows()[at - 1]) && !("id" in (rows()[at - 1] ?? {}));
  const isFile = (one: Row) => one.type === "file";
  const isRemark = (one: Row) => "id" in one;
  const fold = () => file?.setFolded(!file.isFolded());

  function enter() {
    if (row?.type === "gap" && file) return expandGap(file, row.gap, "all");
    if (row?.type === "file") return fold();
    if (row?.type === "summary") return file?.isLeftOut() && file.load();
    const field = element(`[data-row="${from}"] textarea`);
    if (field) return field.focus();
    return comment ? remarks.edit(comment) : reading.comment();
  }

  const page = (by: number) => () =>
    cursor.go(Math.max(0, Math.min(rows().length - 1, from + by * cursor.pageRows())), "start");

  const commands: Command[] = [
    { shortcut: "page.down", act: step(1) },
    { shortcut: "page.up", act: step(-1) },
    { shortcut: "review.select-down", act: step(1, true) },
    { shortcut: "review.select-up", act: step(-1, true) },
    { shortcut: "review.page-down", act: page(1) },
    { shortcut: "review.page-up", act: page(-1) },
    { shortcut: "page.first", act: () => cursor.go(0) },
    { shortcut: "page.last", act: () => cursor.go(rows().length - 1) },
    { shortcut: "page.left", act: () => view.isSplit.value() && cursor.setSide("old") },
    { shortcut: "page.right", act: () => cursor.setSide("new") },
    { shortcut: "page.open", act: enter },
    { shortcut: "page.back", act: () => cursor.select(cursor.at()) },
    { shortcut: "page.delete", act: () => comment && from === cursor.at() && remarks.remove(comment.id) },
    { shortcut: "page.actions", act: () => openMenuIn(element(`[data-row="${from}"]`)) },
    titled("review.next-change", seek(1, "center", startsChange)),
    titled("review.previous-change", seek(-1, "center", startsChange)),
    titled("review.next-remark", seek(1, "center", isRemark)),
    titled("review.previous-remark", seek(-1, "center", isRemark)),
    titled("review.next-file", seek(1, "start", isFile)),
    titled("review.previous-file", seek(-1, "start", isFile)),
    titled("review.comment", reading.comment),
    titled("review.viewed", () => file && reading.toggleViewed(file)),
    titled("review.fold", fold),
  ];
  return commands.map((command) => ({
    ...command,
    isFor: inDiff,
    act() {
      cursor.focus();
      return command.act();
    },
  }));
}

export function useReviewCommands(reading: Reading) {
  const filter = () => [view.hasTree.set(true), element(".diff-tree input")?.focus()];
  const find = () => [reading.search.setText((text = "") => text), element(".diff-search input")?.focus()];
  useCommands(() => [
    ...diffCommands(reading),
    { label: "Filter the files", shortcut: "page.search", act: filter },
    { ...titled("review.find", find), inFields: true },
    titled("review.split", view.isSplit.toggle),
    titled("review.space", view.hidesSpace.toggle),
    titled("review.agents", view.hasAgents.toggle),
    titled("review.files", view.hasTree.toggle),
    titled("review.panels", view.hasPanels.toggle),
    { shortcut: "page.undo", act: takeUndo },
  ]);
}

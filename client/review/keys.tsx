import { Dialog } from "../ui/Dialog.tsx";
import { openDialog } from "../ui/dialogs.tsx";
import { KeyList } from "../ui/KeyList.tsx";
import { isInForm, listen } from "../ui/listen.ts";
import { showError, takeUndo } from "../ui/toasts.tsx";
import { isChange, type Row } from "./diff/rows.ts";
import { expandGap } from "./diff/Unlined.tsx";
import { openApproval, openRejection, openSending } from "./judging.tsx";
import { view } from "./preferences.ts";
import type { Reading } from "./reading.ts";

const KEYS = {
  "Next or previous line": "J, K, Arrows",
  "Select lines": "Shift+Arrow",
  "Next or previous change": "N, P",
  "Next or previous comment or finding": "Shift+N, P",
  "Next or previous file": "], [",
  "Old or new side, when split": "Left, Right",
  Comment: "C",
  "Show hidden lines, edit a comment": "Enter",
  "Delete a comment, and undo that": "Delete, Ctrl+Z",
  "The line's or file's actions": "Full stop",
  "Mark the file as viewed, fold it": "V, X",
  "Filter files, find text": "/, Ctrl+F",
  "Split or unified, white space": "S, W",
  "Show or hide the agents, files, panels": "B, T, I",
  "Send comments, approve, reject": "Shift+S, A, R",
};

export const openKeys = () =>
  openDialog((close) => (
    <Dialog title="The review's keys" onClose={close}>
      <KeyList class="review-keys stack" of={Object.entries(KEYS).map(([does, keys]) => ({ does, keys }))} />
    </Dialog>
  ));

const element = (selector: string) => document.querySelector<HTMLElement>(selector);

/** The keys that move in the diff, or act on its row. */
function diffKeys(reading: Reading, isShifted: boolean): Record<string, () => unknown> {
  const { cursor, rows, files, remarks } = reading;
  const from = cursor.start();
  const row = rows()[from];
  const file = files.get(row?.path);
  const comment = remarks.comments().find(({ id }) => row?.type === "comment" && id === row.id);
  const step = (by: number) => () => {
    const to = from === cursor.at() ? from + by : from + Math.max(0, by);
    cursor.go(Math.max(0, Math.min(rows().length - 1, to)), "nearest", isShifted);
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
    if (row?.type === "summary") return file?.isLeftOut() && file.load().catch(showError);
    const field = element(`[data-row="${from}"] textarea`);
    if (field) return field.focus();
    return comment ? remarks.edit(comment) : reading.comment();
  }

  return {
    ...{ j: step(1), J: step(1), ArrowDown: step(1), k: step(-1), K: step(-1), ArrowUp: step(-1) },
    PageDown: step(cursor.pageRows()),
    PageUp: step(-cursor.pageRows()),
    " ": () =>
      cursor.go(
        Math.max(0, Math.min(rows().length - 1, from + (isShifted ? -1 : 1) * cursor.pageRows())),
        "start",
      ),
    Home: () => cursor.go(0),
    End: () => cursor.go(rows().length - 1),
    ArrowLeft: () => view.isSplit.value() && cursor.setSide("old"),
    ArrowRight: () => cursor.setSide("new"),
    ...{ n: seek(1, "center", startsChange), p: seek(-1, "center", startsChange) },
    ...{ N: seek(1, "center", isRemark), P: seek(-1, "center", isRemark) },
    ...{ "]": seek(1, "start", isFile), "[": seek(-1, "start", isFile) },
    c: reading.comment,
    Enter: enter,
    Escape: () => cursor.select(cursor.at()),
    Delete: () => comment && from === cursor.at() && remarks.remove(comment.id).catch(showError),
    v: () => file && reading.toggleViewed(file),
    x: fold,
    // A menu opens on a key or a press, and not on a click.
    ".": () =>
      element(`[data-row="${from}"] [aria-haspopup]`)?.dispatchEvent(
        new KeyboardEvent("keydown", { key: "ArrowDown", bubbles: true }),
      ),
  };
}

export function useKeys(reading: Reading) {
  const { search, cursor } = reading;
  const screenKeys: Record<string, () => unknown> = {
    "/": () => [view.hasTree.set(true), element(".diff-tree input")?.focus()],
    s: view.isSplit.toggle,
    w: view.hidesSpace.toggle,
    b: view.hasAgents.toggle,
    t: view.hasTree.toggle,
    i: view.hasPanels.toggle,
    S: () => openSending(reading),
    A: () => openApproval(reading),
    R: () => openRejection(reading),
    "?": openKeys,
  };
  const find = () => [search.setText((text = "") => text), element(".diff-search input")?.focus()];

  function actionFor({ key, target, ctrlKey, metaKey, altKey, shiftKey }: KeyboardEvent) {
    // AltGr, which some layouts need for brackets, counts as Ctrl and Alt.
    if ((ctrlKey || metaKey) && !altKey) {
      if (key === "f" && !shiftKey && !element("dialog[open]")) return find;
      return key === "z" && !isInForm(target) ? takeUndo : undefined;
    }
    if (isInForm(target) || !(target instanceof Element) || (altKey && !"[]".includes(key))) return undefined;
    // Elsewhere, Enter, Space and the arrows keep their own meaning.
    const isInDiff =
      target === document.body || (target.closest(".diff-rows") && !target.closest("button, a"));
    if (!isInDiff && (key.length > 1 || key === " ")) return undefined;
    const inDiff = diffKeys(reading, shiftKey)[key];
    return screenKeys[key] ?? (inDiff && (() => [cursor.focus(), inDiff()]));
  }

  listen("keydown", (event) => {
    const act = actionFor(event);
    if (act) event.preventDefault();
    act?.();
  });
}

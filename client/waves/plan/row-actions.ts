import { batch } from "solid-js";
import { toggled } from "../../../shared/collections.ts";
import { MAX_ROWS } from "../../../shared/limits.ts";
import type { PlanRow } from "../../../shared/wave/wave-plan.ts";
import { type Choice, openPicker } from "../../ui/Picker.tsx";
import { offerUndo, showError } from "../../ui/toasts.tsx";
import type { Editor } from "./editor.ts";
import { cycleBy, inserted, moved, nextId, removed, renamed } from "./edits.ts";

export type Column = "actions" | "id" | "title" | "dependsOn" | "executor" | "paths" | "goal";

export const focusCell = (at: number, column: string) =>
  document.querySelector<HTMLElement>(`[data-at="${at}"] [data-column="${column}"]`)?.focus();

export function addRow(editor: Editor, at = editor.plan().rows.length, like?: PlanRow) {
  const { rows } = editor.plan();
  if (editor.isClosed()) return;
  if (rows.length >= MAX_ROWS)
    return showError(`A wave has at most ${MAX_ROWS} rows. Put the rest in another.`);
  const id = nextId([...editor.wave().rows, ...rows].map((row) => row.id));
  // A ticket and a branch belong to one row.
  const row = like
    ? { ...like, id, ticket: undefined, on: undefined, isBuilt: undefined }
    : { id, title: "", dependsOn: [], goal: { outcome: "" } };
  batch(() => {
    editor.change(inserted(editor.plan(), at, row));
    editor.choose(at);
  });
  focusCell(at, "title");
}

export function moveRow(editor: Editor, from: number, to: number) {
  if (editor.isClosed() || from === to || !editor.plan().rows[to]) return;
  batch(() => {
    editor.change(moved(editor.plan(), from, to));
    editor.choose(to);
  });
}

function removeRow(editor: Editor, at: number) {
  const row = editor.plan().rows[at];
  if (!row) return;
  const lock = editor.lockOf(row);
  if (lock) return editor.setRefusal({ at, message: `${lock}, so ${row.id} stays.` });
  const after = removed(editor.plan(), at);
  editor.change(after);
  focusCell(editor.chosen(), "actions");
  offerUndo(`Removed ${row.id}`, async () => {
    if (editor.plan() !== after) throw new Error("The plan has changed since. Use its Undo to go back.");
    editor.undo();
  });
}

export function renameRow(editor: Editor, at: number, id: string) {
  const { rows } = editor.plan();
  const before = rows[at]?.id;
  if (id === before) return;
  const why = id
    ? rows.some((row) => row.id === id) && `Another row has the id ${id}.`
    : "A row needs an id.";
  if (why) editor.setRefusal({ at, message: `${why} This one is still ${before}.` });
  else editor.change(renamed(editor.plan(), at, id));
}

export function pickDependency(editor: Editor, at: number, anchor: Element) {
  const { rows } = editor.plan();
  const row = rows[at];
  if (!row) return;

  function toggle(id: string) {
    // The plan may have changed elsewhere while the list was open.
    const { rows } = editor.plan();
    const at = editor.chosen();
    const row = rows[at];
    if (!row) return;
    const cycle = !row.dependsOn.includes(id) && cycleBy(rows, row.id, id);
    if (!cycle) return editor.setRow(at, { dependsOn: toggled(row.dependsOn, id) });
    editor.setRefusal({
      at,
      message: `${row.id} cannot wait for ${id}: that makes the cycle ${cycle.join(" → ")}.`,
    });
  }

  const titles = new Map(rows.map(({ id, title }) => [id, title]));
  const others = rows.toSpliced(at, 1).map(({ id }) => id);
  editor.choose(at);
  openPicker({
    title: `${row.id} waits for`,
    anchor,
    choices: [...new Set([...row.dependsOn, ...others])].map((id) => ({
      label: `${id} ${titles.get(id) ?? "(no such row)"}`,
      isChosen: row.dependsOn.includes(id),
      act: () => toggle(id),
    })),
  });
}

export function editGoal(editor: Editor) {
  editor.setPanel("Goal");
  editor.setShowsText(false);
  document.querySelector<HTMLElement>(".goal-fields textarea")?.focus();
}

/** What can be done to the chosen row. Its menu and its keys are both this list. */
export function rowActions(editor: Editor): Choice[] {
  const at = editor.chosen;
  const row = () => editor.plan().rows[at()];
  function move(to: number) {
    const column = document.activeElement?.getAttribute("data-column");
    moveRow(editor, at(), to);
    focusCell(at(), column ?? "actions");
  }
  return [
    { label: "Edit the goal", shortcut: "plan.goal", act: () => editGoal(editor) },
    { label: "Add a row below", shortcut: "plan.add", act: () => addRow(editor, at() + 1) },
    { label: "Duplicate", act: () => addRow(editor, at() + 1, row()) },
    { label: "Move up", shortcut: "plan.move-up", act: () => move(at() - 1) },
    { label: "Move down", shortcut: "plan.move-down", act: () => move(at() + 1) },
    { label: "Move to the top", act: () => move(0) },
    { label: "Move to the end", act: () => move(editor.plan().rows.length - 1) },
    { label: "Remove", shortcut: "page.delete", act: () => removeRow(editor, at()) },
  ];
}

export const pickRowAction = (editor: Editor, anchor: Element) =>
  openPicker({
    title: `Row ${editor.plan().rows[editor.chosen()]?.id}`,
    anchor,
    choices: rowActions(editor),
  });

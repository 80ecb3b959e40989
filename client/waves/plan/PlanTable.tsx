import "./table.css";
import Plus from "lucide-solid/icons/plus";
import { createEffect, createSelector, createSignal, Index, on, Show } from "solid-js";
import type { PlanRow } from "../../../shared/wave/wave-plan.ts";
import { type Command, useCommands } from "../../commands/commands.ts";
import { stepOf } from "../../ui/arrows.ts";
import { bindPointerDrag, createGhost } from "../../ui/pointer-drag.ts";
import { useEditor } from "./editor.ts";
import { PlanLine } from "./PlanLine.tsx";
import { addRow, focusCell, moveRow, rowActions } from "./row-actions.ts";

const columnOf = (element: unknown) => (element instanceof HTMLElement ? element.dataset.column : undefined);
const positionOf = (element: Element | null) =>
  Number(element?.closest("[data-at]")?.getAttribute("data-at") ?? Number.NaN);

export function PlanTable() {
  const editor = useEditor();
  const { chosen, plan } = editor;
  const isChosen = createSelector(chosen);
  const [target, setTarget] = createSignal<number>();
  const isTarget = createSelector(target);
  const longest = (textOf: (row: PlanRow) => string) =>
    Math.max(0, ...plan().rows.map((row) => textOf(row).length));

  // The keyboard follows the chosen row, also when a change from elsewhere has moved it.
  createEffect(
    on(chosen, (at) => {
      const column = columnOf(document.activeElement);
      if (column) focusCell(at, column);
      else document.querySelector(`[data-at="${at}"]`)?.scrollIntoView({ block: "nearest" });
    }),
  );

  const fromCells = (action: Command): Command => ({
    ...action,
    inFields: true,
    isFor: (target) =>
      action.shortcut === "page.delete" ? columnOf(target) === "actions" : !!columnOf(target),
    act() {
      // An id is taken when its field says that it has changed.
      if (columnOf(document.activeElement) === "id")
        document.activeElement?.dispatchEvent(new Event("change", { bubbles: true }));
      return action.act();
    },
  });
  useCommands(() => (plan().rows[chosen()] ? rowActions(editor).map(fromCells) : []), {
    about: () => `Row ${plan().rows[chosen()]?.id}`,
  });

  function onKey(event: KeyboardEvent) {
    const column = columnOf(event.target);
    const at = chosen();
    const step = stepOf(event);
    const isEnter = event.key === "Enter";
    if (!column || event.isComposing) return;
    if (step) focusCell(at + step, column);
    else if (isEnter && column === "title" && at === plan().rows.length - 1) addRow(editor);
    else if (isEnter && ["title", "paths"].includes(column)) focusCell(at + 1, column);
    else return;
    event.preventDefault();
  }

  function drag(handle: HTMLElement) {
    const from = positionOf(handle);
    const ghost = createGhost(plan().rows[from]?.title ?? "");
    editor.choose(from);
    return {
      over(point: { x: number; y: number }, element: Element | null) {
        ghost.moveTo(point);
        setTarget(positionOf(element));
      },
      drop: () => moveRow(editor, from, target() ?? from),
      end() {
        ghost.remove();
        setTarget();
      },
    };
  }

  return (
    <div class="pane plan-table" data-scrolls="y">
      <table
        ref={(table) => bindPointerDrag(table, "[data-column=actions]", drag)}
        aria-label="Rows"
        style={{
          "--id-length": longest(({ id }) => id),
          "--awaited-length": longest(({ dependsOn }) => dependsOn.join(", ")),
        }}
        onKeyDown={onKey}
      >
        <thead>
          <tr>
            <td />
            <th>Id</th>
            <th>Deliverable</th>
            <th>Waits for</th>
            <th class="executor">Executor</th>
            <th class="paths">Owned paths</th>
            <th class="length">Goal</th>
          </tr>
        </thead>
        <Index each={plan().rows}>
          {(row, at) => (
            <PlanLine
              row={row()}
              at={at}
              isChosen={isChosen(at)}
              drop={isTarget(at) ? Math.sign(at - chosen()) : 0}
            />
          )}
        </Index>
      </table>
      <Show when={!editor.isClosed()}>
        <button type="button" class="button quiet dim" onClick={() => addRow(editor)}>
          <Plus />
          Add a row
        </button>
      </Show>
      <Show when={plan().rows.length === 0}>
        <p class="dim">
          A row is one deliverable that can be merged by itself. Rows that wait for nothing run side by side.
        </p>
      </Show>
    </div>
  );
}

import GripVertical from "lucide-solid/icons/grip-vertical";
import Lock from "lucide-solid/icons/lock";
import { createMemo, Show } from "solid-js";
import { goalLength } from "../../../shared/wave/wave-goal.ts";
import { executorOf, type PlanRow } from "../../../shared/wave/wave-plan.ts";
import { useProject } from "../../api/project.ts";
import { PathsInput } from "../../ui/PathsInput.tsx";
import { openPicker } from "../../ui/Picker.tsx";
import { useEditor } from "./editor.ts";
import { executorId, executorName, executorOptions } from "./executors.ts";
import { GoalCount } from "./GoalCount.tsx";
import { isSame } from "./merge.ts";
import { PlanProblems } from "./PlanProblems.tsx";
import { type Column, editGoal, pickDependency, pickRowAction, renameRow } from "./row-actions.ts";

// More would crowd out the rows. The chosen row shows all of its own.
const PROBLEMS_SHOWN = 3;

type Props = {
  row: PlanRow;
  at: number;
  isChosen: boolean;
  /** A dragged row would land above (-1) or below (1) this one. */
  drop: number;
};

/** One row of the table, with its problems below it. */
export function PlanLine(props: Props) {
  const project = useProject();
  const editor = useEditor();
  const lock = createMemo(() => editor.lockOf(props.row));
  const text = editor.createText(() => props.row);
  const length = createMemo(() => goalLength(text()));
  const problems = createMemo(() => editor.problemsOf(props.row), [], { equals: isSame });
  const shown = () => (props.isChosen ? problems() : problems().slice(0, PROBLEMS_SHOWN));
  const refusal = createMemo(() =>
    editor.refusal()?.at === props.at ? editor.refusal()?.message : undefined,
  );

  /** Tab stops only in the chosen row, so that it can leave a long table. */
  const cell = (column: Column, label: string) => ({
    "data-column": column,
    "aria-label": label,
    get tabindex() {
      return props.isChosen ? 0 : -1;
    },
  });

  /** An id is taken at Enter or on leaving, so that no half of it is ever the id. */
  function takeId(input: HTMLInputElement) {
    renameRow(editor, props.at, input.value.trim());
    input.value = props.row.id;
  }

  function pickExecutor(anchor: Element) {
    const unset = `The plan's: ${executorName(project, editor.settings())}`;
    const choices = executorOptions(project, props.row, unset).map(({ id, label, executor }) => ({
      label,
      isChosen: id === executorId(props.row),
      act: () => id === executorId(props.row) || editor.setRow(editor.chosen(), executor),
    }));
    openPicker({ title: `Executor of ${props.row.id}`, anchor, choices });
  }

  return (
    <tbody
      classList={{ chosen: props.isChosen, locked: Boolean(lock()) }}
      aria-label={props.row.id}
      data-at={props.at}
      data-drop={props.drop}
      onFocusIn={() => editor.choose(props.at)}
      onPointerDown={() => editor.choose(props.at)}
    >
      <tr>
        <td>
          <button
            type="button"
            class="icon-button"
            title={lock() ? `${lock()}, so it cannot be edited` : "Drag to move, or click for more"}
            onClick={(event) =>
              event.defaultPrevented || editor.isClosed() || pickRowAction(editor, event.currentTarget)
            }
            {...cell("actions", "Row actions")}
          >
            <Show when={lock()} fallback={<GripVertical />}>
              <Lock />
            </Show>
          </button>
        </td>
        <td>
          <input
            class="cell id"
            autocomplete="off"
            title={props.row.id}
            value={props.row.id}
            // Pilot knows a row's runs and branch by its id.
            readOnly={Boolean(lock() || editor.standingOf(props.row)?.run)}
            onChange={(event) => takeId(event.currentTarget)}
            onKeyDown={({ key, currentTarget }) => {
              if (key === "Escape") currentTarget.value = props.row.id;
              if (key === "Enter") takeId(currentTarget);
            }}
            {...cell("id", "Id")}
          />
        </td>
        <td>
          <input
            class="cell"
            autocomplete="off"
            placeholder="One deliverable"
            title={props.row.title}
            value={props.row.title}
            readOnly={Boolean(lock())}
            onInput={(event) => editor.setRow(props.at, { title: event.currentTarget.value }, "title")}
            {...cell("title", "Deliverable")}
          />
        </td>
        <td>
          <button
            type="button"
            class="cell clip"
            classList={{ unset: props.row.dependsOn.length === 0 }}
            title={props.row.dependsOn.join(", ")}
            aria-disabled={Boolean(lock())}
            onClick={(event) => lock() || pickDependency(editor, props.at, event.currentTarget)}
            {...cell("dependsOn", "Waits for")}
          >
            {props.row.dependsOn.join(", ") || "Nothing"}
          </button>
        </td>
        <td class="executor">
          <button
            type="button"
            class="cell clip"
            classList={{ unset: !executorId(props.row) }}
            aria-disabled={Boolean(lock())}
            onClick={(event) => lock() || pickExecutor(event.currentTarget)}
            {...cell("executor", "Executor")}
          >
            {executorName(project, executorOf(editor.settings(), props.row))}
          </button>
        </td>
        <td class="paths">
          <PathsInput
            class="cell"
            placeholder="Not named"
            title={props.row.paths?.join("\n")}
            readOnly={Boolean(lock())}
            paths={props.row.paths}
            onPaths={(paths) => editor.setRow(props.at, { paths }, "paths")}
            {...cell("paths", "Owned paths")}
          />
        </td>
        <td class="length">
          <button
            type="button"
            class="cell"
            title="Characters in its goal"
            onClick={() => editGoal(editor)}
            {...cell("goal", "Goal")}
          >
            <GoalCount length={length()} isBrief />
          </button>
        </td>
      </tr>
      <Show when={refusal() || problems().length > 0}>
        <tr class="remarks">
          <td>
            <Show when={refusal()}>
              <p role="alert" data-tone="error">
                {refusal()}
              </p>
            </Show>
            <PlanProblems of={shown()} />
            <Show when={problems().length - shown().length}>
              {(more) => <p class="dim">and {more()} more</p>}
            </Show>
          </td>
        </tr>
      </Show>
    </tbody>
  );
}

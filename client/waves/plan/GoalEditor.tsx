import { A } from "@solidjs/router";
import { For, Show } from "solid-js";
import { counted, shortId } from "../../../shared/text.ts";
import { decisionsOf, GOAL_DEFAULTS, goalLength } from "../../../shared/wave/wave-goal.ts";
import { executorOf, type PlanRow, type RowGoal } from "../../../shared/wave/wave-plan.ts";
import { useProject } from "../../api/project.ts";
import { TextArea } from "../../ui/Field.tsx";
import { PathsInput } from "../../ui/PathsInput.tsx";
import { Authorization } from "./Authorization.tsx";
import { ComboSelect, NO_COMBO } from "./ComboSelect.tsx";
import { ExecutorFields } from "./ExecutorFields.tsx";
import { useEditor } from "./editor.ts";
import { UNTITLED, withGoal } from "./edits.ts";
import { executorName } from "./executors.ts";
import { GoalCount } from "./GoalCount.tsx";
import { pickDependency } from "./row-actions.ts";
import { VerifyCommands } from "./VerifyCommands.tsx";

const PROSE = {
  outcome: ["Outcome", "What is true when it is done"],
  context: ["Context", "What the worker cannot find in the code"],
  boundaries: ["Boundaries", "What it may change, and what not"],
  constraints: ["Constraints", "What must keep holding"],
  behaviour: ["Behaviour", "What those commands are to show"],
  iterate: ["Iterate", GOAL_DEFAULTS.iterate],
  finish: ["Finish", GOAL_DEFAULTS.finish],
  stop: ["Stop", GOAL_DEFAULTS.stop],
} as const;
type Prose = keyof typeof PROSE;

/** The chosen row: its completion contract, and how it runs. */
export function GoalEditor(props: { row: PlanRow }) {
  const project = useProject();
  const editor = useEditor();
  const { showsText, setShowsText } = editor;
  const text = editor.createText(() => props.row);
  const decided = () => decisionsOf(editor.settings(), props.row).length;
  const set = (fields: Partial<PlanRow>, field?: string) => editor.setRow(editor.chosen(), fields, field);
  const setGoal = (fields: Partial<RowGoal>, field?: string) => set(withGoal(props.row, fields), field);

  const Fields = (fields: { of: Prose[] }) => (
    <For each={fields.of}>
      {(name) => (
        <TextArea
          label={PROSE[name][0]}
          placeholder={PROSE[name][1]}
          rows={1}
          value={props.row.goal[name] ?? ""}
          onChange={(words) => setGoal({ [name]: words || (name === "outcome" ? "" : undefined) }, name)}
        />
      )}
    </For>
  );

  return (
    <>
      <header>
        <h2 class="clip">
          <span class="id">{props.row.id}</span> {props.row.title || UNTITLED}
        </h2>
        <div class="line">
          <output class="grow" aria-label="Length of the goal" aria-live="off">
            <GoalCount length={goalLength(text())} />
          </output>
          <button type="button" class="button small" onClick={() => setShowsText(!showsText())}>
            {showsText() ? "Show the fields" : "Show the exact text"}
          </button>
        </div>
      </header>
      <div class="stack panel-body">
        <Show when={editor.lockOf(props.row)}>
          {(lock) => <p class="notice">{lock()}, so this row cannot be edited.</p>}
        </Show>
        <Show when={showsText()}>
          <section aria-label="Exact text">
            <pre class="listing">{text()}</pre>
          </section>
        </Show>
        <fieldset class="stack goal-fields" hidden={showsText()} disabled={Boolean(editor.lockOf(props.row))}>
          <Fields of={["outcome"]} />
          {/* Each row begins with the choice that its own words show. */}
          <Show when={`row ${props.row.id}`} keyed>
            {(_row) => (
              <Authorization
                row={props.row}
                onChange={(authorization, field) => setGoal({ authorization }, field)}
              />
            )}
          </Show>
          <Fields of={["context", "boundaries", "constraints"]} />
          <VerifyCommands
            value={props.row.goal.verify ?? []}
            onChange={(verify, field) => setGoal({ verify }, field)}
          />
          <Fields of={["behaviour", "iterate", "finish", "stop"]} />
          <Show when={decided()}>
            <button type="button" class="link" onClick={() => editor.setPanel("Decisions")}>
              The goal also has {counted(decided(), "decision")}
            </button>
          </Show>
          <h3>How it runs</h3>
          <div class="field">
            <label for="row-dependencies">Waits for</label>
            <button
              type="button"
              id="row-dependencies"
              class="control"
              onClick={(event) => pickDependency(editor, editor.chosen(), event.currentTarget)}
            >
              {props.row.dependsOn.join(", ") || "Nothing"}
            </button>
          </div>
          <div class="field">
            <label for="row-paths">Owned paths</label>
            <PathsInput
              id="row-paths"
              class="control"
              placeholder="src/cart, docs/*.md"
              paths={props.row.paths}
              onPaths={(paths) => set({ paths }, "paths")}
            />
          </div>
          <ExecutorFields
            label="Executor"
            value={props.row}
            resolved={executorOf(editor.settings(), props.row)}
            unset={`The plan's: ${executorName(project, editor.settings())}`}
            onChange={set}
          />
          <ComboSelect
            value={props.row.combo}
            unset={`The plan's: ${editor.settings().combo ?? NO_COMBO}`}
            onChange={(combo) => set({ combo })}
          />
          <Show when={props.row.on}>
            <p class="dim words">
              It carries on the work on <code>{props.row.on}</code>
              {props.row.isBuilt && ", which needs only checks and review"}.{" "}
              <button type="button" class="link" onClick={() => set({ on: undefined, isBuilt: undefined })}>
                Start afresh
              </button>
            </p>
          </Show>
          <Show when={editor.standingOf(props.row)?.ticket}>
            {(ticket) => (
              <A class="link" href={project.href(`board/${ticket()}`)}>
                Ticket {shortId(ticket())}
              </A>
            )}
          </Show>
        </fieldset>
      </div>
    </>
  );
}

import "./confirm.css";
import { createMemo, createSignal, For, Show } from "solid-js";
import { answerOf } from "../../shared/answer.ts";
import type { Check } from "../../shared/check.ts";
import { groupBy } from "../../shared/collections.ts";
import { counted, named } from "../../shared/text.ts";
import type { Wave } from "../../shared/wave/wave.ts";
import { goalText, verifyOf } from "../../shared/wave/wave-goal.ts";
import { GRANT_EFFECTS, grantOf } from "../../shared/wave/wave-grant.ts";
import { phasesOf } from "../../shared/wave/wave-graph.ts";
import { executorOf, type PlanRow } from "../../shared/wave/wave-plan.ts";
import { type Project, routes, useProject } from "../api/project.ts";
import { describeBudget } from "../combos/BudgetFields.tsx";
import { describeChoices } from "../launch/ChoiceFields.tsx";
import { Dialog } from "../ui/Dialog.tsx";
import { openDialog } from "../ui/dialogs.tsx";
import { Checkbox } from "../ui/Field.tsx";
import { showError } from "../ui/toasts.tsx";
import { NO_COMBO } from "./plan/ComboSelect.tsx";
import { choicesOf, executorName } from "./plan/executors.ts";
import { PlanProblems } from "./plan/PlanProblems.tsx";
import { fetchChecks, fetchWave } from "./requests.ts";
import { describeShape } from "./wave-look.ts";

// However many rows there are, the commands below them stay near.
const ROWS_LISTED = 8;

/** Some characters take no room, or turn the text around them, and would make a command look like another. */
const withNothingHidden = (command: string) =>
  command.replace(
    /(?![\n\t])[\p{Cc}\p{Cf}]/gu,
    (hidden) => `‹U+${hidden.codePointAt(0)?.toString(16).toUpperCase()}›`,
  );

/** Asks a person to confirm the plan as it is now. */
export async function openConfirm(project: Project, id: string, onConfirmed?: () => void) {
  const [wave, checks, usual, opinion] = await Promise.all([
    fetchWave(project, id),
    fetchChecks(project),
    answerOf(routes.branches.$get({ param: project.param })),
    answerOf(routes.waves[":id"].opinion.$get({ param: project.at(id) })),
  ]);
  const base = wave.base ?? wave.plan.base ?? usual.base;
  openDialog((close) => (
    <ConfirmDialog
      wave={wave}
      checks={checks}
      base={base}
      isDisputed={opinion?.state === "waiting"}
      onConfirmed={onConfirmed}
      onClose={close}
    />
  ));
}

/** What it shows never changes under the reader. */
function ConfirmDialog(props: {
  wave: Wave;
  checks: Check[];
  base?: string;
  isDisputed: boolean;
  onConfirmed?(): void;
  onClose(): void;
}) {
  const project = useProject();
  const { wave, checks, base } = props;
  const { id, plan, version } = wave;
  const [authorizeMerge, setAuthorizeMerge] = createSignal(false);
  const isStale = createMemo(() => (project.waves.get(id)?.version ?? version) > version);

  const landed = new Set(wave.rows.flatMap((row) => (row.landed ? row.id : [])));
  const begun = new Set(wave.rows.flatMap((row) => (row.run ? row.id : [])));
  const rows = plan.rows.filter((row) => !landed.has(row.id));
  const standings = new Map(wave.rows.map((row) => [row.id, row]));
  // Only a row that has been confirmed has a time, and one that has begun keeps the goal that it was given.
  const added = wave.state === "draft" ? [] : rows.filter(({ id }) => !standings.get(id)?.since);
  const changed = rows.filter(
    (row) => begun.has(row.id) && standings.get(row.id)?.goal !== goalText(plan, row, checks),
  );
  const [listsAll, setListsAll] = createSignal(false);
  const listed = createMemo(() =>
    phasesOf(rows)
      .flat()
      .slice(0, listsAll() ? undefined : ROWS_LISTED),
  );
  const faults = wave.problems.filter(({ isNote }) => !isNote);
  const notes = wave.problems.filter(({ isNote }) => isNote);
  const commands = groupBy(
    rows.flatMap((row) => [...new Set(verifyOf(row, checks))].map((command) => ({ id: row.id, command }))),
    ({ command }) => command,
  );
  const whose = (some: { id: string }[]) =>
    some.length === rows.length && rows.length > 1
      ? "All rows"
      : named(
          some.map((row) => row.id),
          6,
        );
  const about = [
    describeShape(plan.rows),
    landed.size > 0 && `${landed.size} landed`,
    plan.combo ?? NO_COMBO,
    base && `${plan.strategy ?? "merge"} into ${base}`,
    plan.concurrency && `${counted(plan.concurrency, "row")} at once`,
    describeBudget(plan.budget) && `${describeBudget(plan.budget)} a run`,
  ];

  const unauthorized = `${wave.state === "draft" ? "" : "Any earlier leave has ended. "}Each row that passes waits for you to merge it.`;

  function describeRunner(row: PlanRow) {
    const executor = executorOf(plan, row);
    const choices = choicesOf(project, executor);
    const who = describeChoices(project, choices) || executorName(project, executor);
    return [who, row.combo, row.on && `on ${row.on}`].filter(Boolean).join(" · ");
  }

  function describeStart({ id, dependsOn }: PlanRow) {
    if (changed.some((row) => row.id === id)) return "Has a new goal";
    if (begun.has(id)) return "Has begun";
    const awaited = dependsOn.filter((other) => !landed.has(other));
    return awaited.length > 0 ? `After ${awaited.join(", ")}` : "At once";
  }

  async function confirm() {
    const json = { version, authorizeMerge: authorizeMerge() };
    await answerOf(routes.waves[":id"].start.$post({ param: project.at(id), json }));
    props.onConfirmed?.();
  }

  return (
    <Dialog
      title={`Confirm “${wave.name}”`}
      class="confirm-wave"
      submit={wave.state === "draft" ? "Confirm and start" : "Confirm and go on"}
      cannotSubmit={faults.length > 0 || isStale()}
      onSubmit={confirm}
      onClose={props.onClose}
      aside={
        <span class="merge-leave">
          <Checkbox value={authorizeMerge()} onChange={setAuthorizeMerge}>
            Let pilot merge{base && ` into ${base}`}
          </Checkbox>
          <small class="dim">
            {authorizeMerge()
              ? "Rows that pass and may be committed land unasked. You can withdraw this."
              : unauthorized}
          </small>
        </span>
      }
    >
      <p class="dim">{about.filter(Boolean).join(" · ")}</p>
      <Show when={isStale()}>
        <div class="notice line" role="alert">
          <span class="grow">The plan has changed since this was opened.</span>
          <button
            type="button"
            class="button small"
            onClick={() => openConfirm(project, id, props.onConfirmed).then(props.onClose, showError)}
          >
            Show the new plan
          </button>
        </div>
      </Show>
      <Show when={faults.length > 0}>
        <section aria-label="Mend this first">
          <h2>Mend this first</h2>
          <PlanProblems namesRows of={faults} />
        </section>
      </Show>
      <Show when={added.length + changed.length > 0}>
        <section aria-label="Changes">
          <h2>Among the changes</h2>
          <Show when={added.length > 0}>
            <p>
              Added:{" "}
              {named(
                added.map(({ id }) => id),
                ROWS_LISTED,
              )}
              .
            </p>
          </Show>
          <Show when={changed.length > 0}>
            <p>
              A new goal after work has begun:{" "}
              {named(
                changed.map(({ id }) => id),
                ROWS_LISTED,
              )}
              .{" "}
              <span class="dim">
                A row goes back to its worker if more than its authorization has changed.
              </span>
            </p>
          </Show>
        </section>
      </Show>
      <Show when={props.isDisputed}>
        <p class="notice">The second opinion on this plan still waits for your decision.</p>
      </Show>
      <Show when={notes.length > 0}>
        <section aria-label="Notes">
          <h2>Notes</h2>
          <PlanProblems namesRows of={notes} />
        </section>
      </Show>
      <section aria-label="What will start">
        <h2>What will start</h2>
        <For each={phasesOf(rows)}>
          {(ids) => (
            <ul hidden={!ids.some((id) => listed().includes(id))}>
              <For each={rows.filter((row) => ids.includes(row.id) && listed().includes(row.id))}>
                {(row) => (
                  <li class="starts">
                    <span class="id clip">{row.id}</span>
                    <span class="clip" title={row.title}>
                      {row.title}
                    </span>
                    <small class="dim">{describeRunner(row)}</small>
                    <small class="dim clip">{describeStart(row)}</small>
                  </li>
                )}
              </For>
            </ul>
          )}
        </For>
        <Show when={!listsAll() && rows.length > ROWS_LISTED}>
          <button type="button" class="link" onClick={() => setListsAll(true)}>
            Show all {rows.length} rows
          </button>
        </Show>
      </section>
      <section aria-label="Verify commands" hidden={commands.size === 0}>
        <h2>Verify commands</h2>
        <p class="dim">
          They run with your rights, outside any sandbox. A model may have drafted them, so read each.
        </p>
        <ul>
          <For each={[...commands]}>
            {([command, users]) => (
              <li>
                <code class="words">{withNothingHidden(command)}</code>
                <small class="dim">{whose(users)}</small>
              </li>
            )}
          </For>
        </ul>
      </section>
      <section aria-label="Authorization">
        <h2>Authorization</h2>
        <ul>
          <For each={[...groupBy(rows, ({ goal }) => goal.authorization ?? "")]}>
            {([words, given]) => (
              <li>
                <span class="words">
                  {words ? `“${words}”` : "None."} <span class="dim">{GRANT_EFFECTS[grantOf(words)]}</span>
                </span>
                <small class="dim">{whose(given)}</small>
              </li>
            )}
          </For>
        </ul>
      </section>
    </Dialog>
  );
}

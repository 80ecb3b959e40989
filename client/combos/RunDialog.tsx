import "./run-dialog.css";
import { createMemo, createSignal, Show } from "solid-js";
import { answerOf } from "../../shared/answer.ts";
import { type Combo, everyStep, type Inputs, membersOf } from "../../shared/combo.ts";
import { Role } from "../../shared/preset.ts";
import type { RunSummary } from "../../shared/run.ts";
import type { Budget } from "../../shared/settings.ts";
import { headline } from "../../shared/text.ts";
import { createFetched } from "../api/fetched.ts";
import { type Project, routes, useProject } from "../api/project.ts";
import { modeOf, nameOf } from "../launch/ChoiceFields.tsx";
import { createGoAhead, GoAhead } from "../launch/GoAhead.tsx";
import { TicketSelect } from "../launch/TicketSelect.tsx";
import { WhereFields } from "../launch/WhereFields.tsx";
import { createWhere, mayWrite } from "../launch/where.ts";
import { Checks } from "../settings/Checks.tsx";
import { Roles } from "../settings/Roles.tsx";
import { Problem } from "../ui/action.tsx";
import { Dialog } from "../ui/Dialog.tsx";
import { openDialog } from "../ui/dialogs.tsx";
import { Select } from "../ui/Field.tsx";
import { useWall } from "../wall/wall.ts";
import { BudgetFields, describeBudget } from "./BudgetFields.tsx";
import { choicesOf } from "./describe.ts";
import { FoldedFields } from "./FoldedFields.tsx";
import { InputFields } from "./InputFields.tsx";
import { ProblemList } from "./ProblemList.tsx";
import { isBlocking } from "./problems.ts";

/** `file` tells two combos of one name apart. */
type Options = { combo?: string; file?: string; ticket?: string; on?: string };

export const openRun = (options: Options = {}) =>
  openDialog((close) => <RunDialog {...options} onClose={close} />);

/** Whether an agent of the combo may change the run's files. */
const writes = (project: Project, combo: Combo | undefined) =>
  everyStep(combo?.steps ?? [])
    .flatMap((step) => [
      step.kind === "agent" && !step.review && step.tree !== "copy" && step.tree !== "empty"
        ? step
        : undefined,
      step.onFail?.fix,
    ])
    .some((agent) => agent && mayWrite(modeOf(project, choicesOf(project, agent))));

function rolesIn(project: Project, combo: Combo | undefined) {
  const agents = everyStep(combo?.steps ?? [])
    .flatMap((step) => [step.kind === "agent" ? step : undefined, step.onFail?.fix])
    .flatMap((agent) => (agent ? choicesOf(project, agent) : []));
  return Role.options.filter((wanted) => agents.some(({ role, provider }) => role === wanted && !provider));
}

const outlineOf = (combo: Combo | undefined) =>
  headline(
    (combo?.steps ?? [])
      .map((step) =>
        membersOf(step)
          .map(({ name }) => name)
          .join(" + "),
      )
      .join(" → "),
    240,
  );

function RunDialog(props: Options & { onClose(): void }) {
  const project = useProject();
  const { param } = project;
  const wall = useWall();
  const files = () => project.catalog()?.combos ?? [];
  const [chosen, setChosen] = createSignal(props.file);
  const file = () =>
    files().find(({ file, name }) => (chosen() ? file === chosen() : name === props.combo)) ??
    files().find(({ value }) => value);
  const combo = createMemo(() => file()?.value);
  const [ticket, setTicket] = createSignal(props.ticket);
  const [inputs, setInputs] = createSignal<Inputs>({});
  const where = createWhere({ ticket, on: props.on, needsOwnTree: () => writes(project, combo()) });
  const [ownBudget, setBudget] = createSignal<Budget>();
  const budget = () => ownBudget() ?? combo()?.budget;
  const goAhead = createGoAhead(ticket);
  const roles = createMemo(() => rolesIn(project, combo()));
  const usesChecks = () =>
    everyStep(combo()?.steps ?? []).some(
      (step) => step.kind === "check" && step.builtin === "project-checks",
    );
  const [hasUnsavedChecks, setUnsavedChecks] = createSignal(false);
  let started: RunSummary | undefined;

  const question = createMemo(() => {
    const asked = project.catalog() && combo();
    return asked && { combo: asked, hasTicket: ticket() !== undefined };
  });
  const answer = createFetched(question, async () => {
    const json = question();
    return json && { json, problems: await answerOf(routes.runs.problems.$post({ param, json })) };
  });
  const problems = () => answer.value()?.problems ?? [];
  // An older answer stays in sight but stops nothing, since the start checks for itself.
  const isBlocked = () => answer.value()?.json === question() && problems().some(isBlocking);

  async function submit() {
    const asked = Object.entries(inputs()).filter(([key]) =>
      combo()?.inputs?.some(({ name }) => name === key),
    );
    const json = {
      combo: combo() ?? file()?.name ?? "",
      ticket: ticket(),
      inputs: Object.fromEntries(asked),
      budget: ownBudget(),
      ...(await where.asked()),
      goAhead: goAhead.isGiven(),
    };
    started = await answerOf(routes.runs.$post({ param, json }));
  }

  function close() {
    props.onClose();
    if (started) wall.show(started);
  }

  return (
    <Dialog
      title="Run a combo"
      class="run-combo"
      submit="Run"
      cannotSubmit={goAhead.isMissing() || where.isMissing() || isBlocked() || hasUnsavedChecks()}
      aside={hasUnsavedChecks() && <span class="dim">Save or discard your changes to the checks first.</span>}
      onSubmit={submit}
      onClose={close}
    >
      <Select
        label="Combo"
        hint={outlineOf(combo())}
        options={files().map(({ file, name }) => ({ id: file, label: name }))}
        value={file()?.file ?? ""}
        onChange={(file) => {
          setChosen(file);
          setBudget(undefined);
        }}
        autofocus
      />
      <Show when={combo()?.description}>{(about) => <p class="words">{about()}</p>}</Show>
      <Problem>{file()?.error}</Problem>
      <TicketSelect value={ticket()} onChange={setTicket} />
      <WhereFields of={where} />
      <InputFields inputs={combo()?.inputs} value={inputs()} onChange={setInputs} />
      <FoldedFields title="Budget" set={[describeBudget(budget()) || "No limit"]}>
        <BudgetFields value={budget()} onChange={setBudget} />
      </FoldedFields>
      <Show when={roles().length > 0}>
        <FoldedFields
          title="Roles"
          set={roles().map(
            (role) =>
              nameOf(project, { role }) +
              (project.catalog()?.roles[role].isSameVendor ? " (same vendor)" : ""),
          )}
        >
          <Roles />
        </FoldedFields>
      </Show>
      <Show when={usesChecks()}>
        <FoldedFields title="The project's checks" set={[hasUnsavedChecks() && "Not saved"]}>
          <Checks onUnsaved={setUnsavedChecks} />
        </FoldedFields>
      </Show>
      <ProblemList of={problems()} namesSteps />
      <GoAhead of={goAhead} />
    </Dialog>
  );
}

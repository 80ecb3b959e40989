import { groupBy } from "../../../shared/collections.ts";
import { type Combo, everyStep, type Problem } from "../../../shared/combo.ts";
import { MusterError } from "../../../shared/error.ts";
import { named } from "../../../shared/text.ts";
import { executorOf, type PlanProblem, type PlanRow, type WavePlan } from "../../../shared/wave/wave-plan.ts";
import { planAgent } from "../../agents/accept.ts";
import type { Project } from "../../agents/project.ts";
import { withPreset } from "../../config/saved.ts";
import { ticketIfAny } from "../../record/ticket-queries.ts";
import { freeze } from "../../runs/freeze.ts";
import { candidatesFor, present } from "../../store/ids.ts";
import { rowCombo } from "../pilot/row-combo.ts";

// A row with nothing to verify it has a problem of its own.
const SOME_CHECKS = [{ name: "verify", command: "true" }];

/** A cause that many steps share, such as a missing reviewer, is told once. */
function byCause({ name }: Combo, problems: Problem[]): PlanProblem[] {
  const causes = groupBy(problems, ({ message }) => message.replace(/^Its fixer: /, ""));
  return [...causes].map(([cause, same]) => {
    const steps = [...new Set(same.flatMap(({ step }) => step ?? []))];
    const [isNote, where] = [same[0]?.isNote, named(steps, 4)];
    if (steps.length === 0) return { message: cause, isNote };
    return {
      message: isNote
        ? `${cause.replace(/\.$/, "")} (${where} in "${name}").`
        : `"${name}", at ${where}: ${cause}`,
      isNote,
    };
  });
}

const unmetInputs = ({ name, inputs = [] }: Combo): PlanProblem[] =>
  inputs
    .filter((input) => input.name !== "task" && input.default === undefined)
    .map((input) => ({
      message: `"${name}" needs the input "${input.name}", and a wave gives only "task". Give it a default, or choose another combo.`,
    }));

const hasWorker = (project: Project, { steps }: Combo) =>
  everyStep(steps).some((step) => step.kind === "agent" && withPreset(project, step).role === "worker");

async function faultsOf(project: Project, plan: WavePlan, row: PlanRow): Promise<PlanProblem[]> {
  const worker = executorOf(plan, row);
  const isNamed = (worker.provider ?? worker.preset) !== undefined;
  // Alone first, so that a wrong name is not blamed on the combo.
  if (isNamed) await planAgent(project, { ...worker, prompt: "" }, { tellsUnkeptMode: true });
  const combo = rowCombo(project, plan, row, "build");
  const ticket = { hasTicket: true, ticketPaths: pathsOf(project, row) };
  const { problems } = await freeze(project, combo, ticket, { worker, checks: SOME_CHECKS });
  const faults = [...unmetInputs(combo), ...byCause(combo, problems)];
  if (!isNamed || faults.some(({ isNote }) => !isNote) || hasWorker(project, combo)) return faults;
  const message = `No step of "${combo.name}" has the worker's role, so the executor builds nothing.`;
  return [...faults, { message, isNote: true }];
}

/** A row's own ticket is given its paths. One that it names has its own. */
const pathsOf = ({ store }: Project, { ticket, paths }: PlanRow) =>
  ticket ? store.read((db) => ticketIfAny(db, candidatesFor(db, "ticket", ticket)[0]?.id)?.paths) : paths;

/** What would keep the rows' runs from starting. Rows that would run alike are looked at once. */
export async function comboProblems(project: Project, plan: WavePlan) {
  const alike = groupBy(plan.rows, (row) =>
    JSON.stringify([row.combo ?? plan.combo, executorOf(plan, row), !pathsOf(project, row)?.length]),
  );
  const problems: PlanProblem[] = [];
  for (const rows of alike.values()) {
    const faults = await faultsOf(project, plan, present(rows[0])).catch((error) => {
      if (error instanceof MusterError) return [{ message: error.message }];
      throw error;
    });
    problems.push(...faults.map((fault) => ({ ...fault, rows: rows.map(({ id }) => id) })));
  }
  // A note on every row is one on the plan.
  const isOfAll = ({ message, isNote }: PlanProblem) =>
    isNote && problems.filter((other) => other.message === message).length === alike.size;
  return problems.map((problem) => (isOfAll(problem) ? { ...problem, rows: undefined } : problem));
}

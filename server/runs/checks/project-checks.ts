import type { Check } from "../../../shared/check.ts";
import { everyStep, membersOf, type Step } from "../../../shared/combo.ts";
import type { Project } from "../../agents/project.ts";
import { codeOf, findWork } from "../../agents/work.ts";
import { recordVerdict } from "../../record/verdicts.ts";
import { calledFor, scriptOf } from "../../review/checks/check-config.ts";
import { checkVerdict, hasEndedByItself } from "../../review/checks/check-verdict.ts";
import type { Writer } from "../../store/history.ts";
import { baseCommit, contains } from "../../worktrees/git/branches.ts";
import type { Stage, Working } from "../engine/position.ts";
import type { AttemptRow, RunRow } from "../queries.ts";

const runsProjectChecks = (step: Step) => step.kind === "check" && step.builtin === "project-checks";

/** The checks that the run's files call for. Where git cannot tell, that is all of them. */
export async function checksDue(project: Project, run: RunRow, { step }: Stage): Promise<Check[]> {
  const { checks, start } = run;
  if (!membersOf(step).some(runsProjectChecks) || !checks.some(({ paths }) => paths?.length)) return checks;
  try {
    const work = await findWork(project, { work: run.id });
    const code = await codeOf(project, work);
    // A run that commits on the base itself moves the base along.
    const base = work.branch === work.baseBranch ? (start?.head ?? code.base) : code.base;
    return await calledFor(project, checks, { ...code, base });
  } catch {
    return checks;
  }
}

/**
 * Gives the way to record a project check's result as a verdict, if it ran on exactly what a merge would give: files
 * that held still, on a head that has all of the base.
 */
export async function verdictOfAttempt(
  project: Project,
  run: RunRow,
  { attempt, agent }: Working,
  { after, handoff }: Partial<AttemptRow>,
) {
  const { definition, label, before } = attempt;
  const isOfProject = everyStep(run.combo.steps).some(
    (step) => step.name === attempt.step && runsProjectChecks(step),
  );
  const check = run.checks.find(({ name }) => name === label);
  if (!isOfProject || !check || definition.kind !== "check" || definition.command !== scriptOf(check))
    return undefined;
  if (!agent || !hasEndedByItself(agent) || !before?.head || before.tree !== after?.tree) return undefined;
  const { head, tree } = before;
  try {
    const { key, baseBranch } = await findWork(project, { work: run.id });
    const base = await baseCommit(project.root, baseBranch);
    if (!(await contains(project.root, head, base))) return undefined;
    const verdict = checkVerdict(check, agent, { tail: handoff?.tail, run: run.id });
    return (writer: Writer) =>
      recordVerdict(writer, { work: key, driver: project.id }, { base, head, tree }, verdict);
  } catch {
    // Without a base there is nothing to tie a verdict to. The step has its own outcome all the same.
    return undefined;
  }
}

import { groupBy } from "../../../shared/collections.ts";
import { messageOf } from "../../../shared/error.ts";
import { grantOf } from "../../../shared/wave/wave-grant.ts";
import type { PlanProblem, PlanRow, WavePlan } from "../../../shared/wave/wave-plan.ts";
import type { Project } from "../../agents/project.ts";
import { targetRemote } from "../../agents/remotes/remotes.ts";
import { defaultBase } from "../../agents/work.ts";
import { listBranches } from "../../worktrees/git/branch-list.ts";
import { branchAt } from "../../worktrees/git/branches.ts";

const idsOf = (rows: PlanRow[]) => rows.map(({ id }) => id);

async function mixedGrants(project: Project, rows: PlanRow[], base: string): Promise<PlanProblem[]> {
  const byGrant = groupBy(rows, ({ goal }) => grantOf(goal.authorization));
  const local = byGrant.get("commit");
  if (!local || !byGrant.has("pull") || !(await targetRemote(project, base).catch(() => undefined)))
    return [];
  const message = `Without leave to open a pull request, work is merged into your local ${base}, while other rows land on the forge. The two would diverge, so give all rows the same authorization.`;
  return [{ rows: idsOf(local), message, isNote: true }];
}

/** About the base and the branches that rows carry on, in a repository with a commit. */
export async function branchProblems(project: Project, plan: WavePlan, settledBase?: string | null) {
  const problems: PlanProblem[] = [];
  const { local, remote } = await listBranches(project.root);
  const known = new Set([...local, ...remote]);
  const base =
    plan.base ??
    settledBase ??
    (await defaultBase(project).catch((error) => void problems.push({ message: messageOf(error) })));
  if (base === undefined) return problems;
  if (!known.has(base))
    problems.push({
      message: `There is no branch "${base}". Name another base, without "origin/", or fetch it.`,
    });
  for (const [on, rows] of groupBy(plan.rows, (row) => row.on)) {
    if (on === undefined) continue;
    const tell = (message: string) => problems.push({ rows: idsOf(rows), message });
    if (!known.has(on))
      tell(`There is no branch "${on}" to carry on. Fetch it, or let the row start afresh.`);
    else if (on === base) tell(`"${on}" is the base. Name another branch to carry on, or none.`);
    else if (on === (await branchAt(project.root)))
      tell(`"${on}" is open in your checkout. Switch that to another branch.`);
    else if (rows.length > 1) tell(`They all carry on "${on}". Keep that branch in one row.`);
  }
  return [...problems, ...(await mixedGrants(project, plan.rows, base))];
}

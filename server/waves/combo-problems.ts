import { groupBy } from "../../shared/collections.ts";
import { MusterError } from "../../shared/error.ts";
import { executorOf, type PlanProblem, type PlanRow, type WavePlan } from "../../shared/wave-plan.ts";
import { planAgent } from "../agents/accept.ts";
import type { Project } from "../agents/project.ts";
import { COMBOS, findSaved } from "../config/saved.ts";
import { present } from "../store/ids.ts";

type Fault = Omit<PlanProblem, "rows">;

async function faultsOf(project: Project, plan: WavePlan, row: PlanRow): Promise<Fault[]> {
  const name = row.combo ?? plan.combo;
  if (name) findSaved(project, COMBOS, name);
  await planAgent(project, { role: "worker", ...executorOf(plan, row) });
  return [];
}

/** What would keep the rows' runs from starting. Rows that would run alike are looked at once. */
export async function comboProblems(project: Project, plan: WavePlan) {
  const alike = groupBy(plan.rows, (row) =>
    JSON.stringify([row.combo ?? plan.combo, executorOf(plan, row), row.isBuilt, !row.paths?.length]),
  );
  const problems: PlanProblem[] = [];
  for (const rows of alike.values()) {
    const faults = await faultsOf(project, plan, present(rows[0])).catch((error) => {
      if (error instanceof MusterError) return [{ message: error.message }];
      throw error;
    });
    problems.push(...faults.map((fault) => ({ ...fault, rows: rows.map(({ id }) => id) })));
  }
  return problems;
}

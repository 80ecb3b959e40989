import type { PlanProblem, WavePlan } from "../../shared/wave-plan.ts";
import type { Project } from "../agents/project.ts";

/** All that keeps a plan from starting, and what to know before it does. `wave` is the one whose plan it is. */
export async function problemsOf(_project: Project, _plan: WavePlan, _wave?: string): Promise<PlanProblem[]> {
  return [];
}

export function refusePlan(_problems: PlanProblem[]) {}

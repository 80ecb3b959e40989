import { type Combo, membersOf, type Step } from "../../../shared/combo.ts";
import { goalText } from "../../../shared/wave/wave-goal.ts";
import type { PlanRow, WavePlan } from "../../../shared/wave/wave-plan.ts";
import type { Place } from "../../config/place.ts";
import { COMBOS, findSaved } from "../../config/saved.ts";
import { sha256 } from "../../store/digest.ts";
import type { StoredRow } from "../queries.ts";

export type Task = NonNullable<StoredRow["task"]>;

const VERIFY: Step = { kind: "check", name: "Verify the goal", builtin: "project-checks" };

const verifies = (step: Step) =>
  membersOf(step).some((one) => one.kind === "check" && one.builtin === "project-checks");

const beginsJudging = (step: Step) =>
  verifies(step) || (step.kind === "action" && step.action === "gather-diff");

/** The steps that judge work which exists. A failure there can no longer go back to the steps that built it. */
function judgingSteps(steps: Step[]) {
  const at = steps.findIndex(beginsJudging);
  const isBuilding = (name?: string) => steps.slice(0, at).some((step) => step.name === name);
  const kept = steps
    .slice(at)
    .map((step) => (isBuilding(step.onFail?.from) ? { ...step, onFail: undefined } : step));
  // A run that begins with a diff counts as a review and nothing else.
  return kept[0] && !verifies(kept[0]) ? [{ ...VERIFY, name: "Verify first" }, ...kept] : kept;
}

/** What a row's run does. Whatever the combo, the row's verify commands run. */
export function rowCombo(place: Place, plan: WavePlan, row: PlanRow, task: Task): Combo {
  if (task === "resolve") return findSaved(place, COMBOS, "Resolve conflict");
  const combo = findSaved(place, COMBOS, row.combo ?? plan.combo ?? "Build and verify");
  const steps = combo.steps.some(verifies) ? combo.steps : [...combo.steps, VERIFY];
  return { ...combo, steps: task === "build" ? steps : judgingSteps(steps) };
}

/** Differs once the plan asks other work of a row. Its authorization and the project's checks are no part of that. */
export const contractOf = (plan: WavePlan, row: PlanRow) =>
  sha256(goalText(plan, { ...row, goal: { ...row.goal, authorization: undefined } }, []));

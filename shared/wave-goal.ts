import type { Check } from "./check.ts";
import type { PlanRow, WavePlan } from "./wave-plan.ts";

/** A goal is shorter than this. */
export const GOAL_LIMIT = 4000;

export const decisionsOf = ({ decisions = [] }: WavePlan, { id }: PlanRow) =>
  decisions.filter(({ rows }) => rows?.includes(id) ?? true);

export const verifyOf = ({ goal }: PlanRow, checks: Check[]) =>
  goal.verify?.length ? goal.verify : checks.map(({ command }) => command);

const bullets = (entries: string[]) => entries.map((entry) => `\n- ${entry}`).join("");

/** The exact text that a row's worker and reviewers are given. `checks` are the project's. */
export function goalText(plan: WavePlan, row: PlanRow, checks: Check[]) {
  const { goal } = row;
  const parts = {
    Outcome: goal.outcome,
    Context: goal.context,
    Decisions: bullets(decisionsOf(plan, row).map(({ question, answer }) => `${question} ${answer}`)),
    Boundaries: goal.boundaries,
    Constraints: goal.constraints,
    Verify: bullets(verifyOf(row, checks)),
    Behaviour: goal.behaviour,
    Iterate: goal.iterate || "While a verify command fails and you have a new idea why.",
    Finish: goal.finish || "When the outcome holds and every verify command passes.",
    Stop: goal.stop || "If you need a decision, or must leave the boundaries.",
    Authorization: goal.authorization ? `"${goal.authorization}"` : "None. Leave the work uncommitted.",
  };
  return Object.entries(parts)
    .flatMap(([name, text]) => (text ? `${name}:${text.startsWith("\n") ? "" : " "}${text}` : []))
    .join("\n\n");
}

export const goalLength = (text: string) => [...text].length;

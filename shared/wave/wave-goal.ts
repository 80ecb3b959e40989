import type { Check } from "../check.ts";
import { type Grant, grantOf } from "./wave-grant.ts";
import type { PlanRow, WavePlan } from "./wave-plan.ts";

/** A goal is shorter than this. */
export const GOAL_LIMIT = 4000;

export const decisionsOf = ({ decisions = [] }: WavePlan, { id }: PlanRow) =>
  decisions.filter(({ rows }) => rows?.includes(id) ?? true);

const asWord = (text: string) => (/^\w[\w./-]*$/.test(text) ? text : `'./${text.replaceAll("'", "'\\''")}'`);

const fromRoot = ({ command, folder }: Check) => (folder ? `cd ${asWord(folder)} && ${command}` : command);

/** Each is run from the project's root. */
export const verifyOf = ({ goal }: PlanRow, checks: Check[]) =>
  goal.verify?.length ? goal.verify : checks.map(fromRoot);

const bullets = (entries: string[]) => entries.map((entry) => `\n- ${entry}`).join("");

export const GOAL_DEFAULTS = {
  iterate: "While a verify command fails and you have a new idea why.",
  finish: "When the outcome holds and every verify command passes.",
  stop: "If you need a decision, or must leave the boundaries.",
};

const WHO_COMMITS: Record<Grant, string> = {
  none: "Leave the work uncommitted.",
  commit: "Muster commits for you.",
  pull: "Muster commits, pushes and opens the pull request for you.",
};

/** The exact text that a row's worker and reviewers are given. `checks` are the project's. */
export function goalText(plan: WavePlan, row: PlanRow, checks: Check[]) {
  const { goal } = row;
  const quoted = goal.authorization ? `"${goal.authorization}"` : "None.";
  const parts = {
    Outcome: goal.outcome,
    Context: goal.context,
    Decisions: bullets(decisionsOf(plan, row).map(({ question, answer }) => `${question} → ${answer}`)),
    Boundaries: goal.boundaries,
    Constraints: goal.constraints,
    Verify: bullets(verifyOf(row, checks)),
    Behaviour: goal.behaviour,
    Iterate: goal.iterate || GOAL_DEFAULTS.iterate,
    Finish: goal.finish || GOAL_DEFAULTS.finish,
    Stop: goal.stop || GOAL_DEFAULTS.stop,
    Authorization: `${quoted} ${WHO_COMMITS[grantOf(goal.authorization)]}`,
  };
  return Object.entries(parts)
    .flatMap(([name, text]) => (text ? `${name}:${text.startsWith("\n") ? "" : " "}${text}` : []))
    .join("\n\n");
}

export const goalLength = (text: string) => [...text].length;

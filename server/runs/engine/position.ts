import { groupBy } from "../../../shared/collections.ts";
import { membersOf, type Step } from "../../../shared/combo.ts";
import type { Result } from "../../../shared/result.ts";
import { hasPassed, isActive } from "../../../shared/run.ts";
import { mostSpent } from "../../../shared/usage.ts";
import { type AgentRow, agentRow } from "../../agents/queries.ts";
import { latestResults } from "../../record/results.ts";
import type { Db } from "../../store/database.ts";
import { present } from "../../store/ids.ts";
import {
  type AttemptRow,
  type Outline,
  outlinesOf,
  type RunRow,
  runRow,
  usageOfRun,
  wholeAttempts,
} from "../queries.ts";

export type Working = { attempt: AttemptRow; agent?: AgentRow; result?: Result };

/** All that the engine's next moves depend on. */
export type Position = {
  run: RunRow;
  attempts: Outline[];
  active: Working[];
  /** Says which budget the run has reached. */
  overBudget?: string;
};

export function workingOn(db: Db, attempt: AttemptRow): Working {
  const { agent, definition } = attempt;
  if (!agent) return { attempt };
  // Only its exit code speaks for a check.
  const result = definition.kind === "agent" ? latestResults(db, [agent]).get(agent) : undefined;
  return { attempt, agent: agentRow(db, agent), result };
}

export function budgetReached(db: Db, { id, combo }: RunRow, now: number) {
  const spent = combo.budget && mostSpent(combo.budget, usageOfRun(db, id, now));
  return spent && spent.share >= 1 ? `The run has reached its budget of ${spent.of}` : undefined;
}

export function positionOf(db: Db, prefix: string, now = Date.now()): Position {
  const run = runRow(db, prefix);
  const attempts = outlinesOf(db, [run.id]);
  const active = wholeAttempts(db, attempts.filter(isActive));
  return {
    run,
    attempts,
    active: active.map((attempt) => workingOn(db, attempt)),
    overBudget: budgetReached(db, run, now),
  };
}

/** Whether `name` is this step's, or one of its members'. */
export const holds = (step: Step, name: string) =>
  step.name === name || membersOf(step).some((member) => member.name === name);

/** The place in the chain of the step or group that holds `name`. */
export const placeOf = (steps: Step[], name: string) => steps.findIndex((step) => holds(step, name));

/** Its tree or its result is still kept apart from the run's. */
export const isApart = ({ tree, isBlind, isApplied }: Outline) => (tree !== "run" || isBlind) && !isApplied;

export type Stage = { step: Step; attempts: Outline[]; isEntered: boolean };

/** What the run is at: a fixer, or the first step that is not through. Undefined at its end. */
export function stageOf({ run, attempts }: Pick<Position, "run" | "attempts">): Stage | undefined {
  const { steps } = run.combo;
  const isOpen = (attempt: Outline) => !hasPassed(attempt) || isApart(attempt);
  const fixer = attempts.find((attempt) => attempt.isFix && isOpen(attempt));
  if (fixer) return { step: present(steps[placeOf(steps, fixer.step)]), attempts: [fixer], isEntered: true };

  const byStep = groupBy(
    attempts.filter(({ isFix }) => !isFix),
    ({ step }) => step,
  );
  for (const step of steps) {
    const own = membersOf(step).flatMap(({ name }) => byStep.get(name) ?? []);
    const isEntered = membersOf(step).every(({ name }) => byStep.has(name));
    if (!isEntered || own.some(isOpen)) return { step, attempts: own, isEntered };
  }
}

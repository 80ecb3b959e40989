import { and, eq, isNotNull } from "drizzle-orm";
import { membersOf, type Step, type Tree } from "../../../shared/combo.ts";
import { type Attempt, DESIGN_PROBLEM } from "../../../shared/run.ts";
import type { Db } from "../../store/database.ts";
import { attempts as table } from "../../store/tables/project-tables.ts";
import { holds, type Position, placeOf } from "../engine/position.ts";
import { type AttemptRow, attemptRows, attemptsById, type Outline } from "../queries.ts";
import { holdsFindings } from "../reviewers/reviewer.ts";
import { describeHandoff } from "./handoff.ts";

// Shared among the summaries and data of all that one step receives. The rest is a tool call away.
const CLAIM_CHARS = 60_000;
const MIN_CLAIM_CHARS = 500;

/** The steps before this place in the chain, back to the last one in which an agent `hasRun`. */
export function stepsLeadingUpTo(steps: Step[], place: number, hasRun = (_name: string) => true) {
  const earlier = steps.slice(0, place);
  const last = earlier.findLastIndex((step) =>
    membersOf(step).some(({ kind, name }) => kind === "agent" && hasRun(name)),
  );
  return earlier.slice(Math.max(last, 0));
}

export function leadingUpTo({ run, attempts }: Position, place: number) {
  const begun = attempts.filter(({ startedAt }) => startedAt !== null);
  const steps = stepsLeadingUpTo(run.combo.steps, place, (name) => begun.some(({ step }) => step === name));
  return begun.filter((attempt) => steps.some((step) => holds(step, attempt.step)));
}

/** A person judges all that was done since they last did. */
function sinceLastApproval({ run, attempts }: Position, place: number) {
  const earlier = run.combo.steps.slice(0, place);
  const last = earlier.findLastIndex(
    ({ kind, name }) =>
      kind === "approval" && attempts.some(({ step, startedAt }) => step === name && startedAt !== null),
  );
  return attempts.filter((attempt) => placeOf(earlier, attempt.step) > last);
}

/** The attempts whose handoffs an attempt receives. In a fix round that includes what went wrong, and the fix. */
function sourcesOf(db: Db, position: Position, attempt: AttemptRow) {
  const { run, attempts } = position;
  if (attempt.definition.kind === "approval" && attempt.label === DESIGN_PROBLEM)
    return attemptsById(db, run.sentBackBy);
  const placeOfAttempt = ({ step }: Outline) => placeOf(run.combo.steps, step);
  const place = placeOfAttempt(attempt);
  const isHidden = (other: Outline) =>
    attempt.isBlind &&
    placeOfAttempt(other) === place &&
    other.step !== attempt.step &&
    other.state !== "failed";
  const sentBack = attemptsById(db, run.sentBackBy).filter(
    (other) => attempt.isFix || (placeOfAttempt(other) >= place && !isHidden(other)),
  );
  const fixer = attempts.findLast(
    (other) => other.isFix && other.id !== attempt.id && placeOfAttempt(other) >= place,
  );
  const judged = attempt.definition.kind === "approval" ? sinceLastApproval(position, place) : [];
  // What a person found wrong holds for every later try at the steps that led to it.
  const objections = attemptRows(
    db,
    and(eq(table.run, run.id), eq(table.isSuperseded, true), isNotNull(table.ruling)),
  ).filter(
    (other) =>
      other.ruling?.status === "failed" &&
      other.ruling.note &&
      placeOfAttempt(other) >= place &&
      !isHidden(other),
  );
  const all = [
    ...objections,
    ...judged,
    ...leadingUpTo(position, place),
    ...sentBack,
    ...(fixer ? [fixer] : []),
  ];
  const sources = attemptsById(db, [...new Set(all.map(({ id }) => id))]);
  // Whoever mends a failure learns of a review only by its verdict, which has the verified blockers alone.
  return sources.filter((source) => !holdsFindings(source) || !(attempt.isFix || source.isSuperseded));
}

export function nameOf({ step, label, isFix }: Pick<AttemptRow, "step" | "label" | "isFix">) {
  return `${isFix ? "the fixer of " : ""}${JSON.stringify(step)}${label ? ` (${JSON.stringify(label)})` : ""}`;
}

const APART: Record<Exclude<Tree, "run" | "own">, string> = {
  copy: "a copy of the tree, which is thrown away",
  empty: "an empty folder",
};

function whereOf({ tree, isApplied, handoff }: AttemptRow) {
  if (tree === "run") return undefined;
  if (tree !== "own") return APART[tree];
  return isApplied
    ? "a tree of its own, whose changes are now in the run's"
    : `${handoff?.cwd}, whose changes are not in the run's tree`;
}

export const tellingOf = (source: AttemptRow) => ({
  from: source.state === "succeeded" ? nameOf(source) : `${nameOf(source)} (${source.state})`,
  where: whereOf(source),
});

/** Each handoff as its receiver gets it. `howToRead` names the way to the rest of one. */
export function receivedBy(
  db: Db,
  position: Position,
  attempt: AttemptRow,
  howToRead?: (id: string) => string,
): Attempt["received"] {
  const sources = sourcesOf(db, position, attempt);
  const chars = Math.max(MIN_CLAIM_CHARS, Math.floor(CLAIM_CHARS / sources.length / 3));
  return sources.flatMap((source) => {
    if (!source.handoff) return [];
    const more = source.definition.kind === "approval" ? undefined : howToRead?.(source.id);
    return {
      attempt: source.id,
      text: describeHandoff(source.handoff, { ...tellingOf(source), chars, more }),
    };
  });
}

import { ownValue } from "../../../shared/collections.ts";
import { everyStep, type OnFail } from "../../../shared/combo.ts";
import { hasPassed, isActive } from "../../../shared/run.ts";
import type { AttemptRow, Outline } from "../queries.ts";
import { type AttemptMove, attemptMove, type Outcome, type Wait } from "./attempt-move.ts";
import { type Position, type Stage, stageOf } from "./position.ts";

export type Standing = { state: "running" | "waiting"; reason: string | null };

export type StepMove =
  /** Writes down the step's attempts. */
  | { kind: "enter"; stage: Stage }
  /** Brings what a step that has passed did apart into the run. */
  | { kind: "gather"; stage: Stage }
  | { kind: "send-back"; stage: Stage; owner: string; onFail: OnFail }
  /** The rounds are spent, so a person decides on what remains. */
  | { kind: "hand-over"; stage: Stage; onFail: OnFail }
  | ({ kind: "end-run"; stage?: Stage } & Outcome);

export type Move =
  | StepMove
  | ({ attempt: string } & ({ kind: "begin" } | Exclude<AttemptMove, Wait>))
  /** Records who waits for what. */
  | { kind: "stand"; run: Standing; attempts: { attempt: AttemptRow; wait: Wait }[] };

/** A lane's attempts go one by one. A failure holds up the rest, except among checks, which all should speak. */
function startable({ run }: Position, { attempts }: Stage) {
  const checks = new Set(
    everyStep(run.combo.steps).flatMap((step) => (step.kind === "check" ? step.name : [])),
  );
  const taken = new Set<number>();
  return attempts.filter((attempt) => {
    const isFree = !taken.has(attempt.lane);
    const letsNextGo = hasPassed(attempt) || (attempt.state === "failed" && checks.has(attempt.step));
    if (!letsNextGo) taken.add(attempt.lane);
    return isFree && attempt.state === "pending";
  });
}

const GRAVITY = ["interrupted", "stopped", "failed"] as const;

function afterFailure(
  { run, overBudget }: Position,
  stage: Stage,
  failed: Outline,
  state: Outcome["state"],
): StepMove {
  const { step } = stage;
  const member = everyStep([step]).find(({ name }) => name === failed.step);
  const owner = member?.onFail ? member : step;
  const { onFail } = owner;
  const mayRepeat = onFail && state === "failed" && !failed.isFix && !overBudget && !run.stopRequested;
  if (mayRepeat && (ownValue(run.rounds, owner.name) ?? 0) < onFail.rounds)
    return { kind: "send-back", stage, owner: owner.name, onFail };
  if (mayRepeat && onFail.thenAsk && !failed.ruling) return { kind: "hand-over", stage, onFail };
  const whose = failed.isFix ? "Its fixer" : step.kind === "parallel" ? `"${failed.step}"` : undefined;
  const reason = [whose, failed.reason].filter(Boolean).join(": ");
  return { kind: "end-run", stage, state, reason: failed.reason === null ? undefined : reason };
}

/** For a run in which nothing is under way. Undefined while an attempt may yet begin, or while it is paused. */
function stepMove(position: Position, stage: Stage | undefined): StepMove | undefined {
  const { run } = position;
  if (!stage) return { kind: "end-run", state: "succeeded" };
  if (run.stopRequested) return { kind: "end-run", stage, state: "stopped" };
  if (!stage.isEntered) return run.isPaused ? undefined : { kind: "enter", stage };
  if (startable(position, stage).length > 0) return undefined;
  for (const state of GRAVITY) {
    const failed = stage.attempts.filter((attempt) => attempt.state === state);
    const moves = failed.map((attempt) => afterFailure(position, stage, attempt, state));
    // One failure that has no way on ends the run, whatever the others have.
    if (moves[0]) return moves.find(({ kind }) => kind === "end-run") ?? moves[0];
  }
  return { kind: "gather", stage };
}

/** A stalled agent's time is its own, and counts against its limit. */
export const isIdle = ({ need, isQueued }: Wait) =>
  isQueued === true || (need !== undefined && need !== "stalled");

const standsAs = (attempt: AttemptRow, wait: Wait) =>
  attempt.need === (wait.need ?? null) && attempt.reason === (wait.reason ?? null);

/** The engine's whole decision, from the stored run alone. */
export function nextMoves(position: Position, now: number): Move[] {
  const { run, active } = position;
  if (!isActive(run)) return [];
  const stage = stageOf(position);
  const moves: Move[] = [];
  const waits = active.map((working) => {
    const move = attemptMove(working, position, now);
    if (move.kind !== "wait") moves.push({ ...move, attempt: working.attempt.id });
    return { attempt: working.attempt, wait: move.kind === "wait" ? move : { kind: "wait" as const } };
  });
  if (stage?.isEntered && !run.isPaused && !run.stopRequested)
    moves.push(...startable(position, stage).map(({ id }) => ({ kind: "begin" as const, attempt: id })));
  const ofStep = active.length === 0 ? stepMove(position, stage) : undefined;
  if (ofStep) moves.push(ofStep);

  // One that is queued may be waiting for the place of one that needs a person.
  const needy = waits.find(({ wait }) => wait.need);
  const isStill = moves.length === 0 && waits.every(({ wait }) => wait.need || (needy && wait.isQueued));
  const standing: Standing = isStill
    ? { state: "waiting", reason: needy?.wait.reason ?? "Paused" }
    : { state: "running", reason: null };
  const changed = waits.filter(({ attempt, wait }) => !standsAs(attempt, wait));
  if (changed.length > 0 || standing.state !== run.state || standing.reason !== run.reason)
    moves.unshift({ kind: "stand", run: standing, attempts: changed });
  return moves;
}

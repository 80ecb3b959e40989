import { groupBy, ownValue } from "../../../shared/collections.ts";
import { type AgentStep, type Combo, everyStep, type OnFail } from "../../../shared/combo.ts";
import { DESIGN_PROBLEM, hasPassed } from "../../../shared/run.ts";
import { counted } from "../../../shared/text.ts";
import { releaseClaims } from "../../record/claims.ts";
import type { Writer } from "../../store/history.ts";
import { leadingUpTo } from "../prompts/sources.ts";
import { activeRunIds, type Outline, type RunRow, wholeAttempts } from "../queries.ts";
import type { Outcome } from "./attempt-move.ts";
import { addAttempt, decide, endAttempt, supersede, withEvent } from "./log.ts";
import { type Position, placeOf, positionOf, type Stage, stageOf } from "./position.ts";

const failuresIn = (stage?: Stage) =>
  stage?.attempts.filter((attempt) => !hasPassed(attempt) && attempt.state !== "pending") ?? [];

export function fixerOf(combo: Combo, name: string): AgentStep | undefined {
  const fix = everyStep(combo.steps).find((step) => step.name === name)?.onFail?.fix;
  return fix && { kind: "agent", name, tree: "run", ...fix };
}

/** Begins a fix round: the steps from `from` on count for nothing, and the fixer goes first. */
export function sendBack(writer: Writer, position: Position, stage: Stage, owner: string, onFail: OnFail) {
  const { run, attempts } = position;
  const { steps } = run.combo;
  const from = onFail.from ?? stage.step.name;
  const isRepeated = (attempt: Outline) =>
    !attempt.isFix && placeOf(steps, attempt.step) >= placeOf(steps, from);
  const round = (ownValue(run.rounds, owner) ?? 0) + 1;
  const fixer = fixerOf(run.combo, owner);
  const way = fixer ? `to its fixer, and then on from "${from}"` : `back to "${from}"`;
  decide(writer, failuresIn(stage), `Failed, so the run goes ${way} (round ${round} of ${onFail.rounds})`);
  const evidence = [...leadingUpTo(position, placeOf(steps, owner)), ...stage.attempts].filter(isRepeated);
  // The steps that are done again before this one have their own rounds anew.
  const counting = Object.entries(run.rounds).filter(
    ([name]) => placeOf(steps, name) < placeOf(steps, from) || placeOf(steps, name) >= placeOf(steps, owner),
  );
  supersede(writer, attempts.filter(isRepeated));
  writer.update("run", run, {
    rounds: { ...Object.fromEntries(counting), [owner]: round },
    sentBackBy: evidence.map(({ id }) => id),
  });
  if (fixer) addAttempt(writer, run, fixer, { step: owner, lane: 0, isFix: true });
}

/** Puts a person in the place of what has failed once too often. */
export function handOver(writer: Writer, { run }: Position, stage: Stage, { rounds }: OnFail) {
  const failures = failuresIn(stage);
  const reasons = [...new Set(failures.flatMap(({ reason }) => reason ?? []))].join("; ");
  const prompt = [
    `A design problem: ${counted(rounds, "fix round")} did not settle this. ${reasons.replaceAll("{{", "\\{{")}`.trim(),
    "More patches are unlikely to help. You can let the run go on as it is, or end it; its work is kept. To try another approach, retry from an earlier step with a new prompt.",
  ].join("\n\n");
  decide(writer, failures, "Failed with no round left, so it goes to a person");
  supersede(writer, failures);
  writer.update("run", run, { sentBackBy: failures.map(({ id }) => id) });
  for (const [name, [first]] of groupBy(failures, ({ step }) => step))
    addAttempt(
      writer,
      run,
      { kind: "approval", name, prompt },
      { step: name, lane: first?.lane ?? 0, label: DESIGN_PROBLEM },
    );
}

export function endRun(writer: Writer, run: RunRow, stage: Stage | undefined, { state, reason }: Outcome) {
  const failures = failuresIn(stage);
  const rounds = Math.max(
    0,
    ...everyStep(stage ? [stage.step] : []).map(({ name }) => ownValue(run.rounds, name) ?? 0),
  );
  const spent = state === "failed" && rounds > 0 ? ` after ${counted(rounds, "fix round")}` : "";
  const ending = state === "failed" || state === "succeeded" ? state : `was ${state}`;
  decide(writer, failures, `The run ${ending} here${spent}`);
  const rows = wholeAttempts(writer.db, failures);
  // A person who has ended it needs no telling.
  const isRuled = rows.length > 0 && rows.every(({ ruling }) => ruling);
  writer.update("run", run, {
    state,
    reason: reason ?? null,
    since: writer.now,
    isPaused: false,
    ...(isRuled && { dismissedAt: writer.now }),
    ...withEvent(writer, run, `The run ${ending}`),
  });
  const why = `Its run ${ending} at "${stage?.step.name}"`;
  releaseClaims(writer, run.id, state === "succeeded" ? { done: true } : { why });
}

export function interruptRun(writer: Writer, { run, active }: Position, reason: string) {
  const outcome = { state: "interrupted", reason } as const;
  for (const { attempt } of active) endAttempt(writer, attempt, outcome);
  endRun(writer, run, stageOf(positionOf(writer.db, run.id)), outcome);
}

/** When Muster stops. A run that only waits for a person, and has lost no process, goes on waiting. */
export function interruptRuns(writer: Writer) {
  for (const id of activeRunIds(writer.db)) {
    const position = positionOf(writer.db, id);
    const hasLostAgent = position.active.some(({ agent }) => agent?.stoppedBy === "shutdown");
    if (position.run.state === "running" || hasLostAgent)
      interruptRun(writer, position, "Muster was stopped");
  }
}

import { randomUUID } from "node:crypto";
import { eq, max } from "drizzle-orm";
import { isRerun } from "../../../shared/action.ts";
import type { SingleStep } from "../../../shared/combo.ts";
import { isActive } from "../../../shared/run.ts";
import type { Writer } from "../../store/history.ts";
import { attempts } from "../../store/tables/project-tables.ts";
import {
  type AttemptRow,
  activeRunIds,
  type Outline,
  outlinesOf,
  type RunRow,
  wholeAttempts,
  workedMs,
} from "../queries.ts";
import type { Outcome, Wait } from "./attempt-move.ts";
import { isIdle } from "./next-move.ts";

// The ways in which a run's log of attempts is written.

export const withEvent = ({ now }: Writer, { events }: Pick<RunRow, "events">, text: string) => ({
  events: [...events, { at: now, text }],
});

export type NewAttempt = Pick<AttemptRow, "step" | "lane"> &
  Partial<Pick<AttemptRow, "isFix" | "isBlind" | "label" | "item" | "state" | "reason" | "decision">>;

export function addAttempt(writer: Writer, run: RunRow, definition: SingleStep, fields: NewAttempt) {
  const last = writer.db
    .select({ number: max(attempts.number) })
    .from(attempts)
    .where(eq(attempts.run, run.id))
    .get();
  const state = fields.state ?? "pending";
  const isReal = state === "pending";
  const isRerunning = definition.kind === "action" && isRerun(definition.action);
  const tree = isRerunning ? "copy" : "tree" in definition && definition.tree;
  writer.insert("attempt", {
    id: randomUUID(),
    run: run.id,
    number: (last?.number ?? 0) + 1,
    definition,
    isFix: false,
    ...fields,
    state,
    since: writer.now,
    isBlind: isReal && Boolean(fields.isBlind),
    tree: (isReal && tree) || "run",
    isSuperseded: false,
    isTakenOver: false,
    isApplied: false,
    received: [],
    events: [],
    waitedMs: 0,
  });
}

/** For one that waits for a person, so that it holds up no other. */
export const laneOfItsOwn = ({ number }: Outline) => -number;

export function supersede(writer: Writer, replaced: Outline[]) {
  for (const { id } of replaced)
    writer.update("attempt", { id, isSuperseded: false }, { isSuperseded: true });
}

export function decide(writer: Writer, about: Outline[], decision: string) {
  const rows = wholeAttempts(writer.db, about);
  for (const row of rows) writer.update("attempt", row, { decision });
}

const waitedUpTo = (now: number, { waitedMs, waitingSince }: AttemptRow) =>
  waitedMs + (now - (waitingSince ?? now));

export function recordWait(writer: Writer, attempt: AttemptRow, wait: Wait) {
  const { now } = writer;
  writer.update("attempt", attempt, {
    state: wait.need ? "waiting" : "running",
    need: wait.need ?? null,
    reason: wait.reason ?? null,
    since: now,
    waitedMs: waitedUpTo(now, attempt),
    waitingSince: isIdle(wait) ? now : null,
  });
}

/** The time that the machine has just slept is a wait, for each attempt that was at work. */
export function leaveOutSleep(writer: Writer, sleptMs: number) {
  const atWork = outlinesOf(writer.db, activeRunIds(writer.db)).filter(
    (attempt) => isActive(attempt) && attempt.waitingSince === null,
  );
  for (const attempt of wholeAttempts(writer.db, atWork)) {
    const asleep = Math.min(sleptMs, workedMs(attempt, writer.now));
    writer.update("attempt", attempt, { waitedMs: attempt.waitedMs + asleep });
  }
}

export function endAttempt(
  writer: Writer,
  attempt: AttemptRow,
  outcome: Outcome,
  fields: Partial<AttemptRow> = {},
) {
  const { now } = writer;
  // Its process may have ended while no server was there to see it.
  const endedAt = Math.max(fields.endedAt ?? now, attempt.startedAt ?? now, attempt.waitingSince ?? 0);
  writer.update("attempt", attempt, {
    ...fields,
    state: outcome.state,
    reason: outcome.reason ?? null,
    need: null,
    since: now,
    isTakenOver: false,
    startedAt: attempt.startedAt ?? now,
    endedAt,
    waitedMs: waitedUpTo(endedAt, attempt),
    waitingSince: null,
    decision:
      fields.decision ?? (outcome.state === "succeeded" ? "Passed, and handed on its evidence" : null),
  });
}

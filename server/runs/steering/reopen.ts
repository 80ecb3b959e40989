import { MusterError } from "../../../shared/error.ts";
import { hasPassed, isActive } from "../../../shared/run.ts";
import { CLOSED_STATUSES } from "../../../shared/ticket.ts";
import type { Project } from "../../agents/project.ts";
import type { AgentRow } from "../../agents/queries.ts";
import { takeTicket } from "../../record/claims.ts";
import { ticketIfAny } from "../../record/ticket-queries.ts";
import type { Writer } from "../../store/history.ts";
import { withEvent } from "../engine/log.ts";
import { attemptOfAgent, type RunRow, runRow, workedMs } from "../queries.ts";

export function refuseIfOfAnother(project: Project, { driver }: RunRow) {
  if (driver === project.id) return;
  throw new MusterError(
    "refused",
    "The run was started by another Muster, or in another folder. Run the combo again.",
  );
}

/** Its agent reads untrusted text, so it gets no other mode, and its request has stopped waiting for an ended run. */
export function refuseIfOfRequest({ request }: RunRow) {
  if (request === null) return;
  throw new MusterError(
    "refused",
    `This run drafts a request. Try again from the request, or with "muster intake extract ${request.slice(0, 8)}".`,
  );
}

/** Sets a run going again, with its claim. */
export function reopen(writer: Writer, run: RunRow) {
  writer.update("run", run, {
    state: "running",
    reason: null,
    stopRequested: false,
    end: null,
    since: writer.now,
  });
  const ticket = ticketIfAny(writer.db, run.ticket);
  if (ticket && !CLOSED_STATUSES.includes(ticket.status)) takeTicket(writer, ticket, run);
}

/** Gives `heir`, which may be `old` itself, the place that `old` has or had in its run. */
export function inheritAttempt(writer: Writer, project: Project, old: AgentRow, heir: string) {
  const { db, now } = writer;
  const attempt = attemptOfAgent(db, old.id);
  if (!attempt || hasPassed(attempt) || attempt.isSuperseded)
    throw new MusterError(
      "refused",
      `"${old.name}" has finished its step. Retry the run from that step, or start a new agent.`,
    );
  const run = runRow(db, attempt.run);
  refuseIfOfAnother(project, run);
  const isSame = heir === old.id;
  if (!isSame || !isActive(run)) refuseIfOfRequest(run);
  const anew = !isActive(attempt) && {
    ...({ state: "running", since: now, reason: null, endedAt: null, handoff: null, after: null } as const),
    ruling: null,
    cutShort: null,
    decision: null,
    remindedAt: null,
    earlierMs: workedMs(attempt, now),
    waitedMs: attempt.waitedMs + now - (attempt.endedAt ?? now),
  };
  writer.update("attempt", attempt, {
    agent: heir,
    tail: null,
    ...anew,
    ...(!isSame && { remindedAt: null }),
    ...((anew || !isSame) &&
      withEvent(writer, attempt, isSame ? "Its agent was resumed" : "Another agent took its work on")),
  });
  reopen(writer, run);
}

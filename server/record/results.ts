import { randomUUID } from "node:crypto";
import { and, eq, gte, sql } from "drizzle-orm";
import { MusterError } from "../../shared/error.ts";
import { MAX_TEXT_BYTES } from "../../shared/limits.ts";
import type { Report, Result } from "../../shared/result.ts";
import type { Db } from "../store/database.ts";
import type { Writer } from "../store/history.ts";
import { preparedForIds } from "../store/ids.ts";
import { agents, results } from "../store/tables/project-tables.ts";
import { ticketsInHand } from "./claims.ts";
import { newStamp } from "./edits.ts";
import { updateTicket } from "./tickets.ts";

const { status, summary, questions, data, at } = results;
const resultColumns = { status, summary, questions, data, at };
const writtenOrder = sql`${results}.rowid`;

/** On the ticket, the next agent finds it and an export takes it along. */
export function leaveOnTicket(writer: Writer, ticket: string, { summary, status, questions, data }: Result) {
  writer.insert("comment", {
    ...newStamp(writer),
    ticket,
    text: summary,
    handoff: { status, questions, data },
  });
}

/** Also leaves the result on the agent's tickets, unless it is hidden for now. */
export function reportResult(writer: Writer, report: Report, isHidden = false): Result {
  const { actor, now } = writer;
  const inHand = ticketsInHand(writer);
  if (actor.kind !== "agent" && inHand.length === 0) {
    throw new MusterError(
      "refused",
      "Only an agent that Muster started, or that has claimed a ticket, has a result to report. Update the ticket instead.",
    );
  }
  const handoff = { status: report.status, questions: report.questions ?? [], data: report.data ?? null };
  if (Buffer.byteLength(JSON.stringify([handoff.questions, handoff.data])) > MAX_TEXT_BYTES) {
    throw new MusterError(
      "invalid",
      "The questions and data are over the limit of 1 MB. Put the rest in a file, and name it.",
    );
  }
  const result = { ...handoff, summary: report.summary, at: now };
  if (actor.kind === "agent") writer.insert("result", { id: randomUUID(), agent: actor.id, ...result });
  for (const { id } of isHidden ? [] : inHand) {
    leaveOnTicket(writer, id, result);
    // Nobody sees how an agent outside Muster ends, so its word hands the work in.
    if (actor.kind === "outside" && report.status === "done")
      updateTicket(writer, id, { status: "in_review" });
  }
  return result;
}

const resultsSinceLaunch = preparedForIds((db, isListed) =>
  db
    .select({ agent: results.agent, result: resultColumns })
    .from(results)
    .innerJoin(agents, and(eq(agents.id, results.agent), gte(results.at, agents.launchedAt)))
    .where(isListed(results.agent))
    .orderBy(writtenOrder),
);

/** Each agent's latest result, which replaces its earlier ones. A resumed agent starts with none. */
export const latestResults = (db: Db, agentIds: string[]): Map<string, Result> =>
  new Map(resultsSinceLaunch(db, agentIds).map(({ agent, result }) => [agent, result]));

const reporters = preparedForIds((db, isListed) =>
  db.select({ agent: results.agent }).from(results).where(isListed(results.id)),
);

export const agentsOfResults = (db: Db, resultIds: string[]) =>
  reporters(db, resultIds).map((row) => row.agent);

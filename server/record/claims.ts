import { eq, gt, sql } from "drizzle-orm";
import { codeOf, MusterError } from "../../shared/error.ts";
import { MUSTER } from "../../shared/history.ts";
import { shortId } from "../../shared/text.ts";
import { CLOSED_STATUSES, STATUS_LABELS, type Ticket } from "../../shared/ticket.ts";
import type { Db } from "../store/database.ts";
import { type Writer, writerFor } from "../store/history.ts";
import { constant, prepared } from "../store/prepared.ts";
import type { ProjectStore } from "../store/project-store.ts";
import { agents, tickets } from "../store/tables/project-tables.ts";
import { obstaclesTo, overlapsOf, refuseObstacles } from "./obstacles.ts";
import { rankIn } from "./rank.ts";
import { getTicket, readyTickets, type TicketRow, ticketIfAny, ticketRow } from "./ticket-queries.ts";

export type Owner = { id: string; pid?: number };

function liveAgent(db: Db, id: string) {
  const { run, ticket, alive } = agents;
  const agent = db.select({ run, ticket, alive }).from(agents).where(eq(agents.id, id)).get();
  if (!agent)
    throw new MusterError("not-found", `This project has no agent ${id}. Check which project is meant.`);
  if (!agent.alive)
    throw new MusterError("refused", `Agent ${shortId(id)} has ended, so it can no longer act.`);
  return agent;
}

/** Whose claims the actor works under: a step's are its run's. A person has none, and overrules all. */
export function ownerFor({ db, actor }: Writer): (Owner & { startedOn?: string | null }) | undefined {
  if (actor.kind === "outside") return actor;
  if (actor.kind !== "agent") return undefined;
  const agent = liveAgent(db, actor.id);
  return { id: agent.run ?? actor.id, startedOn: agent.ticket };
}

export function refuseIfOwnedByAnother(row: TicketRow, owner: Owner) {
  if (row.owner === null || row.owner === owner.id) return;
  throw new MusterError(
    "refused",
    `Ticket ${shortId(row.id)} is claimed by ${shortId(row.owner)}, which is still running. Take another ticket, or have that one stopped.`,
  );
}

export function takeTicket(writer: Writer, row: TicketRow, owner: Owner) {
  refuseIfOwnedByAnother(row, owner);
  if (row.owner === owner.id) return;
  if (CLOSED_STATUSES.includes(row.status)) {
    throw new MusterError(
      "refused",
      `Ticket ${shortId(row.id)} is ${STATUS_LABELS[row.status]}. A person can move it back to Ready.`,
    );
  }
  writer.update("ticket", row, {
    owner: owner.id,
    ownerPid: owner.pid ?? null,
    released: null,
    status: "in_progress",
    rank: row.status === "in_progress" ? row.rank : rankIn(writer.db, row.id, "in_progress"),
  });
}

const ticketsOwnedBy = (db: Db, owner: string) =>
  db.select().from(tickets).where(eq(tickets.owner, owner)).orderBy(tickets.rank).all();

/** Ends an owner's claims. Work in progress goes on to review, or back to Ready with the reason why. */
export function releaseClaims(writer: Writer, owner: string, outcome: { done: true } | { why: string }) {
  for (const row of ticketsOwnedBy(writer.db, owner)) {
    const status = "done" in outcome ? ("in_review" as const) : ("ready" as const);
    const move = row.status === "in_progress" && {
      status,
      rank: rankIn(writer.db, row.id, status),
      released: "why" in outcome ? outcome.why : null,
      verdict: "done" in outcome ? null : row.verdict,
    };
    writer.update("ticket", row, { owner: null, ownerPid: null, ...move });
  }
}

function isRunning(pid: number) {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) !== "ESRCH";
  }
}

const nextOutsideOwner = prepared((db) =>
  db
    .select({ id: tickets.owner, pid: tickets.ownerPid })
    .from(tickets)
    .where(gt(tickets.ownerPid, sql.placeholder("pid")))
    .orderBy(tickets.ownerPid)
    .limit(constant(1)),
);

/** Owners outside Muster whose process died without a word. It reads one row a process, however many are claimed. */
function deadOwners(db: Db) {
  const dead: string[] = [];
  const after = (pid: number) => nextOutsideOwner(db).get({ pid });
  for (let owner = after(0); owner?.id && owner.pid; owner = after(owner.pid))
    if (!isRunning(owner.pid)) dead.push(owner.id);
  return dead;
}

export const OUTSIDE_OWNER_ENDED = { why: "Its agent has ended, outside Muster" };

export function releaseDeadOwners(writer: Writer) {
  const asMuster = writerFor(writer.db, MUSTER, writer.now);
  for (const owner of deadOwners(writer.db)) releaseClaims(asMuster, owner, OUTSIDE_OWNER_ENDED);
}

/** Call before a read that shows owners, since no server may be there to notice a death. */
export async function endDeadClaims(store: ProjectStore) {
  if (store.read(deadOwners).length > 0) await store.write(MUSTER, releaseDeadOwners);
}

/** What an agent works on: its tickets in progress and the one that it was started on, or else the last it handed in. */
export function ticketsInHand(writer: Writer): TicketRow[] {
  const owner = ownerFor(writer);
  if (!owner) return [];
  const owned = ticketsOwnedBy(writer.db, owner.id);
  const first = ticketIfAny(writer.db, owner.startedOn);
  const others = owned.filter(({ id, status }) => status === "in_progress" && id !== first?.id);
  const inHand = first ? [...others, first] : others;
  return inHand.length > 0 ? inHand : owned.slice(-1);
}

/** Claims a ticket for the agent or run that a person starts on it. */
export function startOnTicket(writer: Writer, row: TicketRow, owner: Owner, goAhead = false) {
  takeTicket(writer, row, owner);
  const advice = "To start all the same, give the go-ahead (--go-ahead on the command line).";
  if (!goAhead) refuseObstacles(row.id, obstaclesTo(writer.db, row), advice);
}

/** An agent cannot give itself the go-ahead. */
export function refuseToStart(db: Db, row: TicketRow, owner: Owner) {
  const advice = "Only a person can start it. Claim without an id to get one that is ready.";
  if (row.supervised) throw new MusterError("refused", `Ticket ${shortId(row.id)} is supervised. ${advice}`);
  refuseObstacles(row.id, obstaclesTo(db, row, owner.id), advice);
}

function bestReadyTicket(db: Db, owner: Owner) {
  for (const row of readyTickets(db)) if (overlapsOf(db, row, owner.id).length === 0) return row;
}

/** Without an id: the ticket that the agent was started on while that is in its hands, else the best ready one. */
export function claimTicket(writer: Writer, prefix?: string): Ticket | null {
  const { db } = writer;
  const owner = ownerFor(writer);
  if (!owner) throw new MusterError("refused", "Only an agent claims a ticket. Start one on it.");
  releaseDeadOwners(writer);
  const own = ticketIfAny(db, owner.startedOn);
  const unfinished = own?.owner === owner.id && own.status === "in_progress" ? own : undefined;
  const row = prefix === undefined ? (unfinished ?? bestReadyTicket(db, owner)) : ticketRow(db, prefix);
  if (!row) return null;
  takeTicket(writer, row, owner);
  if (prefix !== undefined && row.owner !== owner.id) refuseToStart(db, row, owner);
  return getTicket(db, row.id);
}

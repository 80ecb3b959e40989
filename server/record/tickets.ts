import type { Edited } from "../../shared/record.ts";
import type { NewTicket, Ticket, TicketBatch, TicketChange, TicketStatus } from "../../shared/ticket.ts";
import type { Writer } from "../store/history.ts";
import { resolveId } from "../store/ids.ts";
import { agentMayChangeTicket, refuseIfOutOfReach, refuseToClose } from "./agent-limits.ts";
import { type Owner, ownerFor, refuseToStart, releaseDeadOwners } from "./claims.ts";
import { setDeleted } from "./deletion.ts";
import { dependencyEnd, resolveDependencies, setDependencies, setEpicDependency } from "./dependencies.ts";
import { newStamp, sortEdit } from "./edits.ts";
import { withLinksResolved } from "./links.ts";
import { overlapsOf, refuseObstacles } from "./obstacles.ts";
import { rankIn } from "./rank.ts";
import { getTicket, type TicketRow, ticketCards, ticketRow } from "./ticket-queries.ts";

type Options = {
  /** Goes with any part of the change that becomes a proposal. */
  reason?: string;
  /** The check that decides this move, where no person does. */
  judge?: string;
};

/** A verdict stands until the work is handed in again, or is reopened. */
function verdictAfter({ now: at, actor }: Writer, from: TicketStatus, to: TicketStatus, by = "person") {
  if (to === "done") return { by, passed: true, at };
  if (to === "in_review" || from === "done") return null;
  const isSentBack = from === "in_review" && to !== "discarded" && !("id" in actor);
  return isSentBack ? { by, passed: false, at } : undefined;
}

/** An agent's edit starts no work that its claim could not, and reaches into no other live ticket's paths. */
function refuseAgentsStart(
  { db }: Writer,
  was: Pick<TicketRow, "status" | "paths">,
  id: string,
  owner: Owner,
) {
  const row = ticketRow(db, id);
  const starts = row.status === "in_progress" || (row.status === "in_review" && was.status !== "in_progress");
  if (row.owner === null && starts && was.status !== row.status) refuseToStart(db, row, owner);
  if (row.owner === null && row.status !== "in_progress") return;
  const paths = row.paths.filter((path) => !was.paths.includes(path));
  const overlaps = overlapsOf(db, { id, paths }, owner.id);
  refuseObstacles(id, { blockers: [], overlaps }, "Leave those paths alone, or ask a person to add them.");
}

export function createTicket(writer: Writer, input: NewTicket & { issue?: string }, id?: string): Ticket {
  const { db } = writer;
  const { dependsOn = [], ...fields } = withLinksResolved(db, "ticket", input);
  const { description = "", status = "backlog", priority = "normal" } = fields;
  const owner = ownerFor(writer);
  if (owner) refuseToClose(status);
  const stamp = { ...newStamp(writer), ...(id && { id }) };
  writer.insert("ticket", {
    ...stamp,
    ...fields,
    description,
    status,
    priority,
    rank: rankIn(db, stamp.id, status),
    verdict: verdictAfter(writer, "backlog", status) ?? undefined,
  });
  setDependencies(writer, stamp.id, [], resolveDependencies(db, dependsOn));
  if (owner && status === "in_progress")
    refuseAgentsStart(writer, { status: "backlog", paths: [] }, stamp.id, owner);
  return getTicket(db, stamp.id);
}

function placement(
  writer: Writer,
  row: TicketRow,
  status: TicketStatus,
  before?: string | null,
  judge?: string,
) {
  const moved = status !== row.status;
  const below = before ? ticketRow(writer.db, before) : undefined;
  const staysClaimed = status === "in_progress" || status === "in_review";
  return {
    ...((moved || before !== undefined) && {
      rank: rankIn(writer.db, row.id, status, below?.status === status ? below : undefined),
    }),
    ...(moved && { released: null, verdict: verdictAfter(writer, row.status, status, judge) }),
    ...(!staysClaimed && { owner: null, ownerPid: null }),
  };
}

export function updateTicket(
  writer: Writer,
  prefix: string,
  { before, base, ...fields }: TicketChange,
  { reason, judge }: Options = {},
): Edited<Ticket> {
  const { db } = writer;
  const owner = ownerFor(writer);
  if (owner) releaseDeadOwners(writer);
  const row = ticketRow(db, prefix);
  if (owner) {
    refuseToClose(fields.status);
    refuseIfOutOfReach(row, owner);
  }
  const current = getTicket(db, row.id);
  const wanted = {
    ...withLinksResolved(db, "ticket", fields),
    dependsOn: fields.dependsOn && resolveDependencies(db, fields.dependsOn),
  };
  const { change, unapplied } = sortEdit(writer, {
    kind: "ticket",
    current,
    ticket: row.id,
    wanted,
    base,
    reason,
    needsPerson: (field) => owner !== undefined && !agentMayChangeTicket(db, row, owner, field, wanted),
  });
  const { dependsOn, ...own } = change;
  writer.update("ticket", row, {
    ...own,
    ...placement(writer, row, own.status ?? row.status, before, judge),
  });
  if (dependsOn) setDependencies(writer, row.id, current.dependsOn, dependsOn);
  if (owner) refuseAgentsStart(writer, row, row.id, owner);
  return { ...getTicket(db, row.id), ...unapplied };
}

/** The middle one goes first. One after another, each would halve the same gap, and the ranks would grow long. */
function placeAll(writer: Writer, ids: string[], change: TicketChange) {
  const middle = ids.length >> 1;
  const id = ids[middle];
  if (id === undefined) return;
  updateTicket(writer, id, change);
  placeAll(writer, ids.slice(0, middle), { ...change, before: id });
  placeAll(writer, ids.slice(middle + 1), change);
}

/** All of the tickets change, or none. Those that are placed keep the order of `ids`. */
export function changeTickets(writer: Writer, batch: TicketBatch) {
  const deletedToo = "deleted" in batch;
  const ids = [...new Set(batch.ids.map((id) => resolveId(writer.db, "ticket", id, { deletedToo })))];
  if ("deleted" in batch) for (const id of ids) setDeleted(writer, "ticket", id, batch.deleted);
  else if (batch.change.status && batch.change.before) placeAll(writer, ids, batch.change);
  else for (const id of ids) updateTicket(writer, id, batch.change);
  return ticketCards(writer.db, ids);
}

/** Makes one ticket or epic wait for another, or stop waiting. */
export function setDependency(writer: Writer, waiting: string, awaited: string, holds: boolean) {
  const [source, target] = [dependencyEnd(writer.db, waiting), dependencyEnd(writer.db, awaited)];
  if (source.kind === "epic" || target.kind === "epic")
    return setEpicDependency(writer, source, target, holds);
  const others = getTicket(writer.db, source.id).dependsOn.filter((id) => id !== target.id);
  const { proposal } = updateTicket(writer, source.id, {
    dependsOn: holds ? [...others, target.id] : others,
  });
  return { source: source.id, target: target.id, ...(proposal && { proposal }) };
}

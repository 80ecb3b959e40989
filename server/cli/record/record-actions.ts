import * as v from "valibot";
import { parse } from "../../../shared/error.ts";
import {
  changeOf,
  DecisionKind,
  DecisionScope,
  type Fields,
  GoalStatus,
  KIND_NAMES,
  type Kind,
  NEW_ITEM,
  RequirementStatus,
  type Unapplied,
} from "../../../shared/record.ts";
import { NewTicket, TicketChange, TicketStatus } from "../../../shared/ticket.ts";
import { deletedItems, getItem, listItems, matching } from "../../record/item-queries.ts";
import { createItem, updateItem } from "../../record/items.ts";
import { presentFields } from "../../record/proposals.ts";
import { goalWithProgress, requirementWithTests, withCoverage, withProgress } from "../../record/standing.ts";
import { deletedTickets, getTicket, listTickets } from "../../record/ticket-queries.ts";
import { createTicket, updateTicket } from "../../record/tickets.ts";
import type { Db } from "../../store/database.ts";
import type { Writer } from "../../store/history.ts";
import { resolveId } from "../../store/ids.ts";
import { asKeyword } from "../input.ts";

export { claimTicket, endDeadClaims } from "../../record/claims.ts";
export { setDeleted } from "../../record/deletion.ts";
export { listEpicDependencies } from "../../record/dependencies.ts";
export { listItems, openProposals } from "../../record/item-queries.ts";
export { requireDecision } from "../../record/items.ts";
export { acceptProposal, rejectProposal } from "../../record/proposals.ts";
export { ticketContext } from "../../record/ticket-context.ts";
export { setDependency } from "../../record/tickets.ts";
export { historyOfItem } from "../../store/history.ts";

export function create(writer: Writer, kind: Kind, fields: Fields, reason?: string): Fields {
  const what = `The ${KIND_NAMES[kind]}`;
  if (kind === "ticket") return createTicket(writer, parse(NewTicket, fields, what));
  return createItem(writer, kind, parse(NEW_ITEM[kind], fields, what), reason);
}

export function update(
  writer: Writer,
  kind: Kind,
  id: string,
  fields: Fields,
  reason?: string,
): Fields & Unapplied {
  if (kind === "ticket")
    return updateTicket(writer, id, parse(TicketChange, fields, "The change"), { reason });
  return updateItem(writer, kind, id, parse(changeOf(kind), fields, "The change"), reason);
}

export type Filter = { deleted?: boolean; unproven?: boolean } & {
  [Name in "status" | "epic" | "goal" | "label" | "query" | "ticket" | "kind" | "scope"]?: string;
};

const oneOf = <S extends v.GenericSchema>(schema: S, word: string | undefined) =>
  parse(v.optional(schema), word && asKeyword(word), "The filter");

export function list(db: Db, kind: Kind, filter: Filter): Fields[] {
  if (filter.deleted) return kind === "ticket" ? deletedTickets(db) : deletedItems(db, kind);
  if (kind === "ticket") return listTickets(db, { ...filter, status: oneOf(TicketStatus, filter.status) });
  const where = matching(kind, {
    status: oneOf(kind === "goal" ? GoalStatus : RequirementStatus, filter.status),
    kind: oneOf(DecisionKind, filter.kind),
    scope: oneOf(DecisionScope, filter.scope),
    ticket: filter.ticket && resolveId(db, "ticket", filter.ticket),
  });
  if (kind === "goal") return withProgress(db, listItems(db, kind, where));
  if (kind !== "requirement") return listItems(db, kind, where);
  return withCoverage(db, listItems(db, kind, where)).filter(({ unproven }) => unproven || !filter.unproven);
}

export function show(db: Db, kind: Kind, id: string): Fields {
  if (kind === "ticket") return getTicket(db, id);
  if (kind === "goal") return goalWithProgress(db, id);
  return kind === "requirement" ? requirementWithTests(db, id) : getItem(db, kind, id);
}

export function showProposal(db: Db, id: string) {
  const proposal = getItem(db, "proposal", id);
  return { ...proposal, now: presentFields(db, proposal) };
}

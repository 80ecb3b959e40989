import { eq, sql } from "drizzle-orm";
import type { SQLiteTable } from "drizzle-orm/sqlite-core";
import { MusterError } from "../../shared/error.ts";
import { MAX_TITLE_CHARS } from "../../shared/limits.ts";
import type { Edited, Fields, ItemChange, ItemKind, Items, NewItem, Proposal } from "../../shared/record.ts";
import { headline, shortId } from "../../shared/text.ts";
import type { Db } from "../store/database.ts";
import { TABLES, type Writer } from "../store/history.ts";
import { present } from "../store/ids.ts";
import { decisions, goals, requirements } from "../store/tables/project-tables.ts";
import { agentMayChange, agentMayCreate, refuseAgents } from "./agent-limits.ts";
import { ownerFor, ticketsInHand } from "./claims.ts";
import { refuseCycle } from "./cycles.ts";
import { newStamp, propose, sortEdit } from "./edits.ts";
import { getItem } from "./item-queries.ts";
import { withHiddenLinks, withLinksResolved } from "./links.ts";

function storedRow(db: Db, kind: ItemKind, id: string): Fields & { id: string } {
  const table: SQLiteTable = TABLES[kind];
  return { ...present(db.select().from(table).where(eq(TABLES[kind].id, id)).get()), id };
}

function nextKey(db: Db) {
  const last = db
    .select({ number: sql<number | null>`max(cast(substr(key, 5) as integer))` })
    .from(requirements)
    .where(sql`key like 'REQ-%' and length(key) < 14`)
    .get();
  return `REQ-${(last?.number ?? 0) + 1}`;
}

/** What holds for each kind, given an item's fields as they would be. It throws if they may not be so. */
const RULES: Partial<Record<ItemKind, (db: Db, item: Fields & { id: string }) => void>> = {
  goal(db, { id, parent }) {
    const parentOf = (child: string) =>
      db.select({ parent: goals.parent }).from(goals).where(eq(goals.id, child)).get()?.parent ?? [];
    const firstSteps = typeof parent === "string" ? [parent] : [];
    refuseCycle(db, id, firstSteps, (child) => [parentOf(child)].flat(), "Choose another parent.");
  },
  requirement(db, { id, key }) {
    const holder = db
      .select()
      .from(requirements)
      .where(sql`key = ${key} collate nocase and id != ${id}`)
      .get();
    if (!holder) return;
    const which = `${holder.deletedAt ? "the deleted " : ""}requirement ${shortId(holder.id)}`;
    throw new MusterError("refused", `The key "${key}" belongs to ${which}. Choose another.`);
  },
  decision(db, { id, scope, ticket }) {
    if (scope === "project" || ticket) return;
    // An answer in a run has none until a wave gives it one, and can be edited meanwhile.
    const stored = db.select().from(decisions).where(eq(decisions.id, id)).get();
    if (stored?.scope === "ticket" && !stored.ticket) return;
    throw new MusterError("invalid", 'A decision with the scope "ticket" needs a ticket. Name one.');
  },
};

function withDefaults(db: Db, kind: ItemKind, fields: Fields): Fields {
  if (kind === "requirement") return { ...fields, key: fields.key ?? nextKey(db) };
  if (kind === "decision")
    return { ...fields, scope: fields.scope ?? (fields.ticket ? "ticket" : "project") };
  return fields;
}

function insert<K extends ItemKind>(writer: Writer, kind: K, fields: Fields): Items[K] {
  const row = { ...withDefaults(writer.db, kind, fields), ...newStamp(writer) };
  RULES[kind]?.(writer.db, row);
  writer.insert<ItemKind>(kind, row as Items[K]);
  return getItem(writer.db, kind, row.id);
}

/** The ticket on which a proposal about an item shows: the item's, or else the one that its author works on. */
const ticketFor = (writer: Writer, { ticket }: Fields) =>
  typeof ticket === "string" ? ticket : (ticketsInHand(writer)[0]?.id ?? null);

/** Gives the new item, or a proposal of it where its author may not make it. */
export function createItem<K extends ItemKind>(
  writer: Writer,
  kind: K,
  input: NewItem<K>,
  reason = "",
): Edited<Items[K]> | { proposal: Proposal } {
  const { db } = writer;
  const fields = withLinksResolved<Fields>(db, kind, input);
  if (!ownerFor(writer) || agentMayCreate(kind, fields)) return insert(writer, kind, fields);
  if (kind === "decision" && fields.ticket) {
    // It holds for its own ticket at once, and for the project when a person accepts that.
    const { id } = insert(writer, kind, { ...fields, scope: "ticket" });
    return edit(writer, kind, id, { scope: "project" }, reason);
  }
  RULES[kind]?.(db, { ...withDefaults(db, kind, fields), id: "" });
  const ticket = ticketFor(writer, fields);
  return {
    proposal: propose(writer, { cause: "proposed", kind, item: null, ticket, fields, base: {}, reason }),
  };
}

/** For a person, whose items need no acceptance. */
export function addItem<K extends ItemKind>(writer: Writer, kind: K, input: NewItem<K>): Items[K] {
  refuseAgents(writer, "does this");
  return insert(writer, kind, withLinksResolved<Fields>(writer.db, kind, input));
}

function edit<K extends ItemKind>(
  writer: Writer,
  kind: K,
  prefix: string,
  { base, ...fields }: Fields & { base?: Fields },
  reason?: string,
): Edited<Items[K]> {
  const { db } = writer;
  const isAgent = ownerFor(writer) !== undefined;
  const current: Items[ItemKind] = getItem(db, kind, prefix);
  const stored = storedRow(db, kind, current.id);
  const wanted = withLinksResolved(db, kind, JSON.parse(JSON.stringify(fields)) as Fields);
  RULES[kind]?.(db, { ...stored, ...wanted });
  const { change, unapplied } = sortEdit(writer, {
    kind,
    current,
    wanted,
    base,
    reason,
    ticket: ticketFor(writer, current),
    needsPerson: (field) => isAgent && !agentMayChange(kind, field),
  });
  writer.update<ItemKind>(kind, stored, withHiddenLinks(kind, change, stored, current));
  return { ...getItem(db, kind, current.id), ...unapplied };
}

/** `reason` goes with any part that becomes a proposal. */
export const updateItem = <K extends ItemKind>(
  writer: Writer,
  kind: K,
  prefix: string,
  change: ItemChange<K>,
  reason?: string,
) => edit(writer, kind, prefix, change, reason);

/** Makes a requirement of a decision, which from then on holds for the project. */
export function requireDecision(writer: Writer, prefix: string) {
  const { db } = writer;
  refuseAgents(writer, "makes a requirement of a decision");
  const decision = getItem(db, "decision", prefix);
  if (decision.requirement) return getItem(db, "requirement", decision.requirement);
  const title =
    decision.kind === "rejected" ? headline(`Avoid: ${decision.title}`, MAX_TITLE_CHARS) : decision.title;
  const requirement = insert(writer, "requirement", { title, rationale: decision.reason });
  writer.update("decision", decision, { requirement: requirement.id, scope: "project" });
  return requirement;
}

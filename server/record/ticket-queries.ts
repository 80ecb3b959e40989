import { and, asc, desc, eq, isNotNull, isNull, notExists, notInArray, type SQL, sql } from "drizzle-orm";
import { alias } from "drizzle-orm/sqlite-core";
import {
  CLOSED_STATUSES,
  Priority,
  type Ticket,
  type TicketCard,
  type TicketStatus,
} from "../../shared/ticket.ts";
import type { Db } from "../store/database.ts";
import { preparedForIds, present, resolveId } from "../store/ids.ts";
import { constant, prepared } from "../store/prepared.ts";
import { dependencies, IS_QUEUED, tickets } from "../store/tables/project-tables.ts";
import { notACursor, PAGE_SIZE } from "./item-queries.ts";
import { parseList, visibleColumns } from "./links.ts";
import { holdsWords } from "./search.ts";

export type TicketRow = typeof tickets.$inferSelect;

const { ownerPid: _ownerPid, ...columns } = visibleColumns("ticket");
const { description, criteria, extra, author, ...shortColumns } = columns;
const dependsOn = sql`(
  select json_group_array(depends_on) from dependencies join tickets awaited on awaited.id = depends_on
  where ticket = tickets.id and awaited.deleted_at is null)`.mapWith(parseList);
const cardColumns = { ...shortColumns, dependsOn };
const ticketColumns = { ...cardColumns, description, criteria, extra, author };
const boardOrder = [asc(tickets.status), asc(tickets.rank), asc(tickets.id)];
const isVisible = isNull(tickets.deletedAt);
const hasId = eq(tickets.id, sql.placeholder("id"));

const rowById = prepared((db) => db.select().from(tickets).where(hasId));
const ticketById = prepared((db) => db.select(ticketColumns).from(tickets).where(hasId));

export const ticketRow = (db: Db, prefix: string) =>
  present(rowById(db).get({ id: resolveId(db, "ticket", prefix) }));

/** The ticket that an agent or run was started on, unless it has been deleted since. */
export function ticketIfAny(db: Db, id: string | null | undefined) {
  const row = id ? rowById(db).get({ id }) : undefined;
  return row?.deletedAt === null ? row : undefined;
}

export const getTicket = (db: Db, prefix: string): Ticket =>
  present(ticketById(db).get({ id: resolveId(db, "ticket", prefix) }));

export type TicketFilter = {
  status?: TicketStatus;
  epic?: string;
  goal?: string;
  label?: string;
  query?: string;
};

const fitting = (db: Db, { status, epic, goal, label, query }: TicketFilter) =>
  and(
    isVisible,
    status && eq(tickets.status, constant(status)),
    epic ? eq(tickets.epic, resolveId(db, "epic", epic)) : undefined,
    goal ? eq(tickets.goal, resolveId(db, "goal", goal)) : undefined,
    label
      ? sql`exists (select 1 from json_each(tickets.labels) where value = ${label} collate nocase)`
      : undefined,
    query ? holdsWords(query) : undefined,
  );

export const listTickets = (db: Db, filter: TicketFilter = {}): Ticket[] =>
  db
    .select(ticketColumns)
    .from(tickets)
    .where(fitting(db, filter))
    .orderBy(...boardOrder)
    .all();

export const searchTickets = (db: Db, query: string) =>
  db
    .select({ id: tickets.id })
    .from(tickets)
    .where(fitting(db, { query }))
    .orderBy(...boardOrder)
    .all()
    .map(({ id }) => id);

/** Deleted or not. */
export const ticketCards = preparedForIds<TicketCard>((db, isListed) =>
  db.select(cardColumns).from(tickets).where(isListed(tickets.id)),
);

// About 20 ms of reading.
const CARDS_IN_A_PART = 2000;

type Place = Pick<TicketCard, "rank" | "id"> & { status: string };
const isAfterPlace = sql`(${tickets.status}, ${tickets.rank}, ${tickets.id}) > (${sql.placeholder("status")}, ${sql.placeholder("rank")}, ${sql.placeholder("id")})`;

const cardsAfter = prepared((db) =>
  db
    .select(cardColumns)
    .from(tickets)
    .where(and(isVisible, isAfterPlace))
    .orderBy(...boardOrder)
    .limit(constant(CARDS_IN_A_PART)),
);

/** The next cards in board order, which leaves the page little to sort. */
export function partOfBoard(db: Db, after: Place = { status: "", rank: "", id: "" }) {
  const cards: TicketCard[] = cardsAfter(db).all(after);
  return { cards, hasMore: cards.length === CARDS_IN_A_PART };
}

/** The latest to be deleted first. */
export const deletedTickets = (db: Db): TicketCard[] =>
  db
    .select(cardColumns)
    .from(tickets)
    .where(isNotNull(tickets.deletedAt))
    .orderBy(desc(tickets.deletedAt))
    .all();

export const ticketsWithGoals = (db: Db) =>
  db
    .select({ goal: tickets.goal, status: tickets.status })
    .from(tickets)
    .where(and(isNotNull(tickets.goal), isVisible))
    .all();

function selectPage(db: Db, filter: TicketFilter) {
  const { id, title, status, priority, owner, labels, rank } = columns;
  const afterLast = filter.status
    ? sql`(${rank}, ${id}) > (${sql.placeholder("rank")}, ${sql.placeholder("id")})`
    : isAfterPlace;
  return db
    .select({ id, title, status, priority, owner, dependsOn, labels, rank })
    .from(tickets)
    .where(and(fitting(db, filter), afterLast))
    .orderBy(...boardOrder)
    .limit(constant(PAGE_SIZE + 1));
}

const plainPage = prepared((db, status?: TicketStatus) => selectPage(db, { status }));

export function pageOfTickets(db: Db, { cursor, status, ...filter }: TicketFilter & { cursor?: string }) {
  const [lastStatus = "", rank = "", id = ""] = cursor?.split(" ") ?? [];
  if (cursor && !id) throw notACursor();
  const page = Object.values(filter).some(Boolean)
    ? selectPage(db, { ...filter, status })
    : plainPage(db, status);
  const rows = page.all({ status: lastStatus, rank, id });
  const last = rows.length > PAGE_SIZE ? rows[PAGE_SIZE - 1] : undefined;
  return { tickets: rows.slice(0, PAGE_SIZE), nextCursor: last && `${last.status} ${last.rank} ${last.id}` };
}

const blocker = alias(tickets, "blocker");

const selectBlockers = (db: Db, id: SQL) =>
  db
    .select({ id: blocker.id, title: blocker.title })
    .from(dependencies)
    .innerJoin(blocker, eq(blocker.id, dependencies.dependsOn))
    .where(
      and(
        eq(dependencies.ticket, id),
        notInArray(blocker.status, CLOSED_STATUSES),
        isNull(blocker.deletedAt),
      ),
    );

const blockersById = prepared((db) => selectBlockers(db, sql`${sql.placeholder("id")}`));

/** The unfinished tickets that a ticket waits for. */
export const blockersOf = (db: Db, id: string) => blockersById(db).all({ id });

const nextInQueue = prepared((db) =>
  db
    .select()
    .from(tickets)
    .where(
      and(
        sql.raw(IS_QUEUED),
        eq(tickets.priority, sql.placeholder("priority")),
        sql`(${tickets.rank}, ${tickets.id}) > (${sql.placeholder("rank")}, ${sql.placeholder("id")})`,
        notExists(selectBlockers(db, sql`${tickets.id}`)),
      ),
    )
    .orderBy(tickets.rank, tickets.id)
    .limit(constant(1)),
);

/** The ready tickets that are neither blocked nor supervised, by priority and then in board order. */
export function* readyTickets(db: Db) {
  // One indexed query a ticket costs the same on any size of board.
  for (const priority of Priority.options.toReversed()) {
    const after = ({ rank, id }: { rank: string; id: string }) => nextInQueue(db).get({ priority, rank, id });
    for (let row = after({ rank: "", id: "" }); row; row = after(row)) yield row;
  }
}

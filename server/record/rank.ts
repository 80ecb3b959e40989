import { and, eq, lt, max, ne, sql } from "drizzle-orm";
import { generateKeyBetween } from "fractional-indexing";
import type { TicketStatus } from "../../shared/ticket.ts";
import type { Db } from "../store/database.ts";
import { constant, prepared } from "../store/prepared.ts";
import { tickets } from "../store/tables/project-tables.ts";

const PAST_EVERY_RANK = "~";

const rankAbove = prepared((db, status: TicketStatus) =>
  db
    .select({ rank: max(tickets.rank) })
    .from(tickets)
    .where(
      and(
        eq(tickets.status, constant(status)),
        ne(tickets.id, sql.placeholder("id")),
        lt(tickets.rank, sql.placeholder("below")),
      ),
    ),
);

/** A rank for a ticket just above `below` in a column, or at its end. No other ticket has to move. */
export function rankIn(db: Db, id: string, status: TicketStatus, below?: { rank: string }) {
  const above = rankAbove(db, status).get({ id, below: below?.rank ?? PAST_EVERY_RANK });
  return generateKeyBetween(above?.rank, below?.rank);
}

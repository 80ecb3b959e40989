import { and, desc, eq, type SQL, sql } from "drizzle-orm";
import type { SQLiteColumn } from "drizzle-orm/sqlite-core";
import { NO_USAGE, type Usage, type UsageReport } from "../../../shared/usage.ts";
import type { Db } from "../../store/database.ts";
import { preparedForIds } from "../../store/ids.ts";
import { prepared } from "../../store/prepared.ts";
import { agents, tickets, usage } from "../../store/tables/project-tables.ts";

const REPORT_ROWS = 200;

/** The date where this machine is. */
export const dayOf = (at: number) => new Date(at).toLocaleDateString("sv");

const lacks = (column: SQLiteColumn) => sql`max(${column} is null)`.mapWith(Boolean);
export const TOTALS = {
  tokens: sql<number | null>`sum(${usage.tokens})`,
  dollars: sql<number | null>`sum(${usage.dollars})`,
  isEstimate: sql`max(${usage.isEstimate})`.mapWith(Boolean),
  lacksTokens: lacks(usage.tokens),
  lacksDollars: lacks(usage.dollars),
  workMs: sql<number>`sum(${usage.workMs})`,
};

const totalsBy = (db: Db, key: typeof usage.agent | typeof usage.day, where?: SQL) =>
  db.select({ key, total: TOTALS }).from(usage).where(where).groupBy(key).orderBy(desc(key));

const totalsOfAgents = preparedForIds((db, isListed) => totalsBy(db, usage.agent, isListed(usage.agent)));

export const usageOfAgents = (db: Db, ids: string[]): Map<string, Usage> =>
  new Map(totalsOfAgents(db, ids).map(({ key, total }) => [key, total]));

const totalOfDay = prepared((db) => totalsBy(db, usage.day, eq(usage.day, sql.placeholder("day"))));

export const usageOnDay = (db: Db, at: number): Usage =>
  totalOfDay(db).get({ day: dayOf(at) })?.total ?? NO_USAGE;

/** The newest days, tickets and agents. */
export function usageReport(db: Db): Omit<UsageReport, "today"> {
  const ofAgent = eq(agents.id, usage.agent);
  const newest = desc(sql`max(${agents.launchedAt})`);
  return {
    days: totalsBy(db, usage.day)
      .limit(REPORT_ROWS)
      .all()
      .map(({ key, total }) => ({ day: key, ...total })),
    tickets: db
      .select({ ticket: tickets.id, title: tickets.title, ...TOTALS })
      .from(usage)
      .innerJoin(agents, ofAgent)
      .innerJoin(tickets, eq(tickets.id, agents.ticket))
      .groupBy(tickets.id)
      .orderBy(newest)
      .limit(REPORT_ROWS)
      .all(),
    agents: db
      .select({ agent: agents.id, name: agents.name, ...TOTALS })
      .from(usage)
      .innerJoin(agents, ofAgent)
      .groupBy(agents.id)
      .orderBy(newest)
      .limit(REPORT_ROWS)
      .all(),
  };
}

type Spent = { tokens?: number; dollars?: number; isEstimate?: boolean; workMs: number };

/** A running count, so it has no entries in the history. */
export function addSpent(db: Db, agent: string, at: number, spent: Spent) {
  const key = { agent, day: dayOf(at) };
  const old = db
    .select()
    .from(usage)
    .where(and(eq(usage.agent, agent), eq(usage.day, key.day)))
    .get();
  const add = (before: number | null = null, more?: number) =>
    more === undefined ? before : (before ?? 0) + more;
  const set = {
    tokens: add(old?.tokens, spent.tokens),
    dollars: add(old?.dollars, spent.dollars),
    isEstimate: Boolean(old?.isEstimate || spent.isEstimate),
    workMs: (old?.workMs ?? 0) + spent.workMs,
  };
  db.insert(usage)
    .values({ ...key, ...set })
    .onConflictDoUpdate({ target: [usage.agent, usage.day], set })
    .run();
}

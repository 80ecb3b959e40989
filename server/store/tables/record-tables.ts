import { sql } from "drizzle-orm";
import { index, integer, primaryKey, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { Author, Entity } from "../../../shared/history.ts";
import type { Comment, Decision, Goal, Proposal, Requirement, TestCase } from "../../../shared/record.ts";
import type { Priority, TicketStatus, TicketVerdict } from "../../../shared/ticket.ts";
import { flag, json } from "./columns.ts";

const stamp = () => ({
  id: text().primaryKey(),
  author: json<Author>().notNull().default({ kind: "person", id: null }),
  createdAt: integer().notNull(),
  deletedAt: integer(),
});
const list = () => json<string[]>().notNull().default([]);
const prose = () => text().notNull().default("");
const extra = () => json<Record<string, string>>().notNull().default({});

// SQLite uses a partial index only for a query that repeats its condition.
export const IS_QUEUED = "status = 'ready' and supervised = 0 and deleted_at is null";
export const IS_LIVE_WITH_PATHS =
  "paths != '[]' and (status = 'in_progress' or owner is not null) and deleted_at is null";

// The tables of the full-text search, and the triggers that fill them, are only in the migrations.

export const history = sqliteTable(
  "history",
  {
    seq: integer().primaryKey(),
    at: integer().notNull(),
    actorKind: text().$type<Author["kind"]>().notNull(),
    actorId: text(),
    entity: text().$type<Entity>().notNull(),
    entityId: text().notNull(),
    before: json<Record<string, unknown>>(),
    after: json<Record<string, unknown>>().notNull(),
  },
  (table) => [index("history_entity").on(table.entityId)],
);

export const tickets = sqliteTable(
  "tickets",
  {
    ...stamp(),
    title: text().notNull(),
    status: text().$type<TicketStatus>().notNull(),
    priority: text().$type<Priority>().notNull(),
    rank: text().notNull(),
    owner: text(),
    /** Set when the owner is a process that no server watches. */
    ownerPid: integer(),
    released: text(),
    labels: list(),
    epic: text(),
    goal: text(),
    assignee: text(),
    dueDate: text(),
    issue: text(),
    supervised: flag().default(false),
    verdict: json<TicketVerdict>(),
    paths: list(),
    criteria: list(),
    extra: extra(),
    description: text().notNull(),
  },
  (table) => [
    index("tickets_column").on(table.status, table.rank),
    index("tickets_queue").on(table.status, table.priority, table.rank, table.id).where(sql.raw(IS_QUEUED)),
    index("tickets_live_paths").on(table.status).where(sql.raw(IS_LIVE_WITH_PATHS)),
    index("tickets_owner").on(table.owner).where(sql`owner is not null`),
    index("tickets_owner_pid").on(table.ownerPid).where(sql`owner_pid is not null`),
    index("tickets_epic").on(table.epic, table.status, table.rank).where(sql`epic is not null`),
    index("tickets_goal").on(table.goal, table.status, table.rank).where(sql`goal is not null`),
  ],
);

export const dependencies = sqliteTable(
  "dependencies",
  {
    ticket: text()
      .notNull()
      .references(() => tickets.id),
    dependsOn: text()
      .notNull()
      .references(() => tickets.id),
  },
  (table) => [primaryKey({ columns: [table.ticket, table.dependsOn] })],
);

export const epicDependencies = sqliteTable(
  "epic_dependencies",
  { source: text().notNull(), target: text().notNull() },
  (table) => [primaryKey({ columns: [table.source, table.target] })],
);

export const goals = sqliteTable("goals", {
  ...stamp(),
  title: text().notNull(),
  status: text().$type<Goal["status"]>().notNull().default("active"),
  priority: text().$type<Priority>().notNull().default("normal"),
  parent: text(),
  requirements: list(),
  criteria: list(),
  extra: extra(),
  description: prose(),
});

export const epics = sqliteTable("epics", {
  ...stamp(),
  title: text().notNull(),
  extra: extra(),
  description: prose(),
});

export const requirements = sqliteTable("requirements", {
  ...stamp(),
  key: text().notNull().unique(),
  title: text().notNull(),
  status: text().$type<Requirement["status"]>().notNull().default("active"),
  priority: text().$type<Priority>().notNull().default("normal"),
  paths: list(),
  criteria: list(),
  extra: extra(),
  rationale: prose(),
  description: prose(),
});

export const testCases = sqliteTable(
  "test_cases",
  {
    ...stamp(),
    title: text().notNull(),
    ticket: text(),
    requirements: list(),
    result: text().$type<NonNullable<TestCase["result"]>>(),
    description: prose(),
  },
  (table) => [index("test_cases_ticket").on(table.ticket)],
);

export const decisions = sqliteTable(
  "decisions",
  {
    ...stamp(),
    kind: text().$type<Decision["kind"]>().notNull().default("decided"),
    scope: text().$type<Decision["scope"]>().notNull(),
    ticket: text(),
    requirement: text(),
    title: text().notNull(),
    reason: text().notNull(),
  },
  (table) => [index("decisions_ticket").on(table.ticket), index("decisions_scope").on(table.scope)],
);

export const comments = sqliteTable(
  "comments",
  {
    ...stamp(),
    ticket: text().notNull(),
    handoff: json<NonNullable<Comment["handoff"]>>(),
    text: text().notNull(),
  },
  (table) => [index("comments_ticket").on(table.ticket)],
);

export const proposals = sqliteTable(
  "proposals",
  {
    ...stamp(),
    cause: text().$type<Proposal["cause"]>().notNull(),
    state: text().$type<Proposal["state"]>().notNull(),
    kind: text().$type<Proposal["kind"]>().notNull(),
    item: text(),
    ticket: text(),
    /** When it was taken off the list of what needs a person. */
    dismissedAt: integer(),
    reason: prose(),
    fields: json<Proposal["fields"]>().notNull(),
    base: json<Proposal["base"]>().notNull(),
  },
  (table) => [index("proposals_state").on(table.state)],
);

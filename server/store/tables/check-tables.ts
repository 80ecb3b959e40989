import { index, integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { CheckRunOutcome, CheckRunStep } from "../../../shared/check-run.ts";
import { json } from "./columns.ts";

export const checkRuns = sqliteTable(
  "check_runs",
  {
    /** Also the id of its copy. */
    id: text().primaryKey(),
    /** As on runs. */
    driver: text().notNull(),
    /** The work's key. */
    work: text().notNull(),
    title: text().notNull(),
    base: text().notNull(),
    head: text().notNull(),
    tree: text().notNull(),
    /** The tree that the merge gives. */
    merged: text().notNull(),
    /** The folder whose ignored files the copy gets. */
    source: text().notNull(),
    steps: json<CheckRunStep[]>().notNull(),
    /** Undoes the set-up, whatever the outcome. */
    teardown: json<{ command: string; agent?: string }>(),
    notes: json<string[]>().notNull(),
    /** Recorded before its command is stopped and its copy removed. */
    outcome: text().$type<CheckRunOutcome>(),
    reason: text(),
    startedAt: integer().notNull(),
    endedAt: integer(),
  },
  (table) => [index("check_runs_work").on(table.work), index("check_runs_ended").on(table.endedAt)],
);

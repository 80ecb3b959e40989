import { index, integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { Evidence, VerdictKind } from "../../../shared/verdict.ts";
import { flag, json } from "./columns.ts";

export const verdicts = sqliteTable(
  "verdicts",
  {
    id: text().primaryKey(),
    /** As on runs. A verdict that arrives with a repository counts for nothing. */
    driver: text().notNull(),
    /** The work's key. */
    work: text().notNull(),
    kind: text().$type<VerdictKind>().notNull(),
    by: text().notNull(),
    passed: flag(),
    base: text().notNull(),
    head: text().notNull(),
    tree: text().notNull(),
    summary: text().notNull(),
    evidence: json<Evidence>().notNull(),
    at: integer().notNull(),
  },
  (table) => [index("verdicts_work").on(table.work)],
);

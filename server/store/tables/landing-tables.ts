import { index, integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { Landing, Override } from "../../../shared/landing.ts";
import { json } from "./columns.ts";

export const landings = sqliteTable(
  "landings",
  {
    id: text().primaryKey(),
    /** As on runs. */
    driver: text().notNull(),
    work: text().notNull(),
    ticket: text(),
    head: text().notNull(),
    baseBranch: text().notNull(),
    base: text(),
    commit: text().notNull(),
    how: text().$type<Landing["how"]>().notNull(),
    override: json<Override>(),
    /** It is `begun` before the base moves, so that a crash there leaves something to look for. */
    state: text().$type<"begun" | "landed" | "abandoned">().notNull(),
    at: integer().notNull(),
  },
  (table) => [index("landings_work").on(table.work)],
);

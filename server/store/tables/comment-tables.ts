import { index, integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { Side } from "../../../shared/review.ts";

export const reviewComments = sqliteTable(
  "review_comments",
  {
    id: text().primaryKey(),
    /** As on verdicts. */
    driver: text().notNull(),
    work: text().notNull(),
    path: text().notNull(),
    side: text().$type<Side>().notNull(),
    /** The version of the file in which the lines were counted. */
    blob: text().notNull(),
    line: integer().notNull(),
    endLine: integer().notNull(),
    quote: text().notNull(),
    text: text().notNull(),
    createdAt: integer().notNull(),
    sentAt: integer(),
    deletedAt: integer(),
  },
  (table) => [index("review_comments_work").on(table.work)],
);

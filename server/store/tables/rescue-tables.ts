import { integer, sqliteTable, text } from "drizzle-orm/sqlite-core";

/** Work that was saved from a worktree before its removal. Its files are in the home. */
export const rescues = sqliteTable("rescues", {
  id: text().primaryKey(),
  /** As on runs. */
  driver: text().notNull(),
  worktree: text().notNull(),
  branch: text(),
  summary: text().notNull(),
  /** When the removal began. What its teardown wrote is a second row with the same time. */
  at: integer().notNull(),
  restoredAt: integer(),
  deletedAt: integer(),
});

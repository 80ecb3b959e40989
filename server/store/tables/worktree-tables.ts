import { integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { Snapshot, WorktreeKind } from "../../../shared/worktree.ts";
import { flag, json } from "./columns.ts";

export const worktrees = sqliteTable("worktrees", {
  id: text().primaryKey(),
  /** As on runs. */
  driver: text().notNull(),
  kind: text().$type<WorktreeKind>().notNull(),
  path: text().notNull(),
  branch: text(),
  base: text(),
  /** The branch that it will land on. */
  baseBranch: text(),
  /** Its branch was there before it, so Muster never deletes that. */
  isBorrowed: flag().default(false),
  /** The SHA-256 of each file that `worktree.copy` brought, by its path from the tree's top. */
  copied: json<Record<string, string>>().notNull().default({}),
  /** What did not go as asked when it was made. */
  notes: json<string[]>().notNull().default([]),
  /** The worktree whose set-up has yet to pass: this one, or the one that it is a copy of. */
  awaitsSetupOf: text(),
  /** The agent that ran its set-up last. */
  setup: text(),
  /** The first of its range. */
  port: integer(),
  /** Its files when it was made. Null until it is ready. */
  start: json<Snapshot>(),
  createdAt: integer().notNull(),
  removedAt: integer(),
  /** Until its removal is complete: the commits at which its branch goes too. */
  removal: json<string[]>(),
});

import { integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { Snapshot, WorktreeKind } from "../../shared/worktree.ts";
import { json } from "./columns.ts";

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
  /** The first of its range. */
  port: integer(),
  /** Its files when it was made. Null until it is ready. */
  start: json<Snapshot>(),
  createdAt: integer().notNull(),
  removedAt: integer(),
});

import { eq, type SQL } from "drizzle-orm";
import type { Db } from "../store/database.ts";
import { present } from "../store/ids.ts";
import { worktrees } from "../store/project-tables.ts";

export type WorktreeRow = typeof worktrees.$inferSelect;

/** Oldest first. */
export const worktreeRows = (db: Db, where?: SQL): WorktreeRow[] =>
  db.select().from(worktrees).where(where).orderBy(worktrees.createdAt).all();

export const findWorktreeRow = (db: Db, id: string) => worktreeRows(db, eq(worktrees.id, id)).at(0);

export const worktreeRow = (db: Db, id: string) => present(findWorktreeRow(db, id));

/** Of removed worktrees too, since their verdicts and pull requests go by that name. */
export const worktreeBranches = (db: Db) =>
  db
    .select({ branch: worktrees.branch })
    .from(worktrees)
    .all()
    .flatMap(({ branch }) => branch ?? []);

import { eq, type SQL, sql } from "drizzle-orm";
import type { Db } from "../store/database.ts";
import { present } from "../store/ids.ts";
import { prepared } from "../store/prepared.ts";
import { worktrees } from "../store/tables/project-tables.ts";

export type WorktreeRow = typeof worktrees.$inferSelect;

const selectWorktrees = (db: Db, where?: SQL) =>
  db.select().from(worktrees).where(where).orderBy(worktrees.createdAt);

/** Oldest first. */
export const worktreeRows = (db: Db, where?: SQL): WorktreeRow[] => selectWorktrees(db, where).all();

const byId = prepared((db) => selectWorktrees(db, eq(worktrees.id, sql.placeholder("id"))));

export const findWorktreeRow = (db: Db, id: string): WorktreeRow | undefined => byId(db).get({ id });

export const worktreeRow = (db: Db, id: string) => present(findWorktreeRow(db, id));

/** Of removed worktrees too, since their verdicts and pull requests go by that name. */
export const worktreeBranches = (db: Db) =>
  db
    .select({ branch: worktrees.branch })
    .from(worktrees)
    .all()
    .flatMap(({ branch }) => branch ?? []);

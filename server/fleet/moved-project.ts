import { existsSync } from "node:fs";
import { MUSTER } from "../../shared/history.ts";
import { type KnownProject, knownProjects, moveProject } from "../config/known-projects.ts";
import type { Database } from "../store/database.ts";
import { noteMove } from "../store/moves.ts";
import { databaseFile } from "../store/project-folder.ts";
import { openProjectStore } from "../store/project-store.ts";
import { agents, checkRuns, worktrees } from "../store/tables/project-tables.ts";
import { git } from "../worktrees/git/git.ts";
import { isInside } from "../worktrees/git/repository.ts";
import { lastDriverOf } from "./project-lock.ts";

/** The known project that this folder was, if its record has left the old place. A copy is a project of its own. */
export function movedFrom(homeDb: Database, root: string) {
  const known = knownProjects(homeDb);
  if (known.some(({ path }) => path === root) || !existsSync(databaseFile(root))) return undefined;
  const driver = lastDriverOf(root);
  return known.find(({ id, path }) => id === driver && !existsSync(databaseFile(path)));
}

/** Keeps the project's id, and with it its agents, runs and snapshots. Safe to repeat, since the home is told last. */
export async function followMove(
  home: string,
  homeDb: Database,
  { id, path: old }: KnownProject,
  root: string,
) {
  const moved = (path: string) => (isInside(old, path) ? root + path.slice(old.length) : path);
  const store = await openProjectStore(home, root);
  const trees = await store
    .write(MUSTER, (writer) => {
      const { db } = writer;
      for (const row of db.select().from(agents).all()) writer.update("agent", row, { cwd: moved(row.cwd) });
      for (const row of db.select().from(checkRuns).all())
        writer.update("checkRun", row, { source: moved(row.source) });
      const rows = db.select().from(worktrees).all();
      for (const row of rows) writer.update("worktree", row, { path: moved(row.path) });
      return rows
        .filter(({ driver, removedAt }) => driver === id && removedAt === null)
        .map(({ path }) => moved(path));
    })
    .finally(store.close);
  // A linked worktree and its repository name each other by whole paths, and one inside the project has moved too.
  // One that git cannot mend breaks only itself.
  if (trees.length > 0) await git(root, ["worktree", "repair", "--", ...trees]).catch(() => {});
  noteMove(home, old, root);
  await moveProject(homeDb, id, old, root);
}

import { and, eq, isNull, notInArray } from "drizzle-orm";
import { createTurns } from "../../../shared/in-turn.ts";
import { ACTIVE_STATES, hasPassed } from "../../../shared/run.ts";
import type { Project } from "../../agents/project.ts";
import { attempts, runs, worktrees } from "../../store/tables/project-tables.ts";
import { discardWorktree, ensureWorktree } from "../../worktrees/worktrees.ts";
import { attemptOfAgent, folderOf, runRow } from "../queries.ts";
import { readsGathered, underReview } from "./reviewer.ts";

// A copy that is made again must not be discarded before its run is under way.
const inTurn = createTurns();

/** The copies that the reviews of ended runs were made in. They hold no work, however the run ended. */
export const discardReviewCopies = (project: Project) =>
  inTurn(project.id, async () => {
    const copies = project.store.read((db) =>
      db
        .select({ id: attempts.id, definition: attempts.definition })
        .from(worktrees)
        .innerJoin(attempts, eq(attempts.id, worktrees.id))
        .innerJoin(runs, eq(runs.id, attempts.run))
        .where(
          and(
            isNull(worktrees.removedAt),
            eq(worktrees.kind, "copy"),
            eq(worktrees.driver, project.id),
            notInArray(runs.state, ACTIVE_STATES),
          ),
        )
        .all(),
    );
    for (const { id } of copies.filter(readsGathered)) await discardWorktree(project, id);
  });

/** Gives a reviewer its copy back, for `goOn` to set its run going again. Any other agent just goes on. */
export function withReviewCopy<T>(project: Project, agent: string, goOn: () => Promise<T>) {
  const { store, root } = project;
  const attempt = store.read((db) => attemptOfAgent(db, agent));
  if (attempt?.tree !== "copy" || !readsGathered(attempt) || hasPassed(attempt) || attempt.isSuperseded)
    return goOn();
  const { id, step: name, run } = attempt;
  return inTurn(project.id, async () => {
    const { source, files } = store.read((db) => ({
      source: folderOf(db, root, runRow(db, run)),
      files: underReview(db, run).gathered?.code,
    }));
    await ensureWorktree(project, { id, kind: "copy", name, source, files });
    return goOn();
  });
}

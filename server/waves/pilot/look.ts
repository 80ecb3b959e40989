import { setTimeout as sleep } from "node:timers/promises";
import type { Project } from "../../agents/project.ts";
import { noticeMerge } from "../../agents/trees/clean-up.ts";
import { followedPullRows } from "../../record/pulls.ts";
import { onBranch, refreshRow } from "../../review/pulls/pull-state.ts";
import { findWorktreeRow } from "../../worktrees/queries.ts";
import { rowsOfWaves, storedWave } from "../queries.ts";
import { catchUps } from "./pilot.ts";

// A person waits for this look, so a slow forge's answers are left to arrive later.
const PATIENCE_MS = 8000;
const AT_ONCE = 4;

const underWay = new Map<string, Promise<void>>();

async function askForge(project: Project, wave: string) {
  const due = project.store.read((db) => {
    const branches = new Set(rowsOfWaves(db, [wave]).map(({ branch }) => branch));
    return followedPullRows(db, project.id).filter(({ branch }) => branches.has(branch));
  });
  async function askInTurn() {
    for (let pull = due.shift(); pull; pull = due.shift()) {
      const { id, branch } = pull;
      // A failure shows as the pull request's problem.
      await onBranch(project, branch, () => refreshRow(project, id)).catch(() => {});
    }
  }
  await Promise.all(Array.from({ length: AT_ONCE }, askInTurn));
}

/** A row at rest may have just been merged by hand. */
async function askGit(project: Project, wave: string) {
  const trees = project.store.read((db) =>
    rowsOfWaves(db, [wave]).flatMap(
      ({ worktree, cause }) => (cause && worktree && findWorktreeRow(db, worktree)) || [],
    ),
  );
  for (const tree of trees) await noticeMerge(project, tree);
}

async function reconcile(project: Project, wave: string) {
  await Promise.all([askForge(project, wave), askGit(project, wave)]);
  await catchUps.get(project.id)?.();
}

/** Reconciles a wave with git and the forge now, for a person who looks at it. Looks that overlap share their requests. */
export async function lookAtWave(project: Project, prefix: string) {
  const { id } = project.store.read((db) => storedWave(db, prefix));
  const look = underWay.get(id) ?? reconcile(project, id).finally(() => underWay.delete(id));
  underWay.set(id, look);
  await Promise.race([look, sleep(PATIENCE_MS, undefined, { ref: false })]);
  return id;
}

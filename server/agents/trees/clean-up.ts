import { existsSync } from "node:fs";
import { MUSTER } from "../../../shared/history.ts";
import { recordLanded } from "../../record/landings.ts";
import { landingCommit } from "../../worktrees/branch-standing.ts";
import { branchAt, refOf } from "../../worktrees/git/branches.ts";
import type { WorktreeRow } from "../../worktrees/queries.ts";
import type { Project } from "../project.ts";
import type { AgentRow } from "../queries.ts";
import {
  occupantsOf,
  removeWorktree,
  stopAllIn,
  unsavedOrUnknown,
  whyUntouchable,
} from "./remove-worktree.ts";
import { rescuesOf } from "./saved-work.ts";
import { startTeardown, teardownOf } from "./teardown.ts";
import { branchStanding, landingOf, usersOf } from "./tree-users.ts";

/**
 * An agent whose turn ended before Muster merged its work has nothing left to do. After a merge by hand the user may
 * well go on with it, and a shell is always the user's.
 */
function isSpent(project: Project, row: WorktreeRow, agent: AgentRow) {
  const landing = landingOf(project, row);
  return (
    landing !== undefined &&
    landing.how !== "by-hand" &&
    !agent.isShell &&
    agent.state === "finished" &&
    agent.since <= landing.at
  );
}

/** Why a tree whose branch is merged is not cleaned up. */
export async function whyKept(project: Project, row: WorktreeRow) {
  if (row.kind === "adopted") return "Muster did not make it";
  const untouchable = await whyUntouchable(project, row);
  if (untouchable) return untouchable;
  const mergedAt = landingOf(project, row)?.at ?? Infinity;
  if (rescuesOf(project, row.id).some(({ restoredAt }) => restoredAt && restoredAt > mergedAt))
    return "it was restored";
  const occupant = occupantsOf(project, row).find((agent) => !isSpent(project, row, agent));
  if (occupant) return `"${occupant.name}" is running in it`;
  if (existsSync(row.path) && (await branchAt(row.path).catch(() => row.branch)) !== row.branch)
    return "it has left its branch";
  const teardown = teardownOf(project, row);
  if (teardown.kind === "failed") return teardown.why;
  if (teardown.kind === "running") return "its teardown is running";
  const unsaved = await unsavedOrUnknown(project, row);
  return unsaved && `it has ${unsaved}`;
}

/** Records a merge of the tree's branch that was made by hand. Gives whether it is merged, by anyone. */
export async function noticeMerge(project: Project, row: WorktreeRow) {
  const { isMerged, head, base, baseBranch } = await branchStanding(project, row);
  if (!isMerged || !head || !row.branch) return false;
  if (base && landingOf(project, row)?.head !== head) {
    const { ticket } = project.store.read((db) => usersOf(db, row.id));
    const commit = await landingCommit(project.root, base, head);
    const landing = { driver: project.id, work: refOf(row.branch), ticket, head, baseBranch, commit };
    await project.store.write(MUSTER, (writer) => recordLanded(writer, { ...landing, how: "by-hand" }));
  }
  return true;
}

/** Takes a merged tree one move nearer to its removal. Gives whether it is merged. */
export async function cleanUp(project: Project, row: WorktreeRow) {
  if (!(await noticeMerge(project, row))) return false;
  if (await whyKept(project, row)) return true;
  await stopAllIn(project, row, "merge");
  const teardown = teardownOf(project, row);
  // Its end changes the tree's stamp, so nothing here waits for it.
  if (teardown.kind === "due") await startTeardown(project, row, teardown.command);
  else await removeWorktree(project, row.id, false);
  return true;
}

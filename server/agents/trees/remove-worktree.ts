import { existsSync } from "node:fs";
import { MusterError, messageOf } from "../../../shared/error.ts";
import { isActive } from "../../../shared/run.ts";
import { counted } from "../../../shared/text.ts";
import type { Removal, SavedWork } from "../../../shared/upkeep.ts";
import { forgetDiskUse } from "../../worktrees/disk-use.ts";
import { refOf } from "../../worktrees/git/branches.ts";
import { commitOf } from "../../worktrees/git/git.ts";
import { type WorktreeRow, worktreeRow } from "../../worktrees/queries.ts";
import { registrationOf } from "../../worktrees/registration.ts";
import { survey } from "../../worktrees/rescue.ts";
import { unsavedWork } from "../../worktrees/unsaved.ts";
import { discardWorktree, topOf } from "../../worktrees/worktrees.ts";
import { stopAgent } from "../control.ts";
import type { Project } from "../project.ts";
import { inTreesTurn, saveWork } from "./saved-work.ts";
import { tearDown, teardownOf } from "./teardown.ts";
import { branchStanding, branchTrees, onPresentBranch, usersOf, worktreeNamed } from "./tree-users.ts";

const refusal = ({ path }: WorktreeRow, why: string) =>
  new MusterError("refused", `${path} was not removed: ${why}.`);

/** What keeps a worktree even against `force`. */
export async function whyUntouchable(project: Project, row: WorktreeRow) {
  if (row.kind === "adopted") return 'Muster did not make it. Use "git worktree remove"';
  const { run } = project.store.read((db) => usersOf(db, row.id));
  if (run && isActive(run)) return `the run "${run.name}" needs it. Stop the run first`;
  if (row.kind === "empty") return undefined;
  const { movedTo, isLocked } = await registrationOf(project, topOf(project, row));
  if (movedTo) return `it has been moved to ${movedTo}. Use "git worktree remove" there`;
  return isLocked ? 'it is locked. Run "git worktree unlock" on it first' : undefined;
}

/** A named command, such as a dev server, holds no work and is simply stopped. */
export const occupantsOf = ({ store }: Project, { id }: WorktreeRow) =>
  store
    .read((db) => usersOf(db, id))
    .live.filter(({ purpose }) => purpose !== "command" && purpose !== "teardown");

export const unsavedOrUnknown = (project: Project, row: WorktreeRow) =>
  unsavedWork(project, row).catch((error) => `files that git cannot vouch for (${messageOf(error)})`);

function refuseIfOccupied(project: Project, row: WorktreeRow) {
  const [occupant] = occupantsOf(project, row);
  if (occupant) throw refusal(row, `"${occupant.name}" is running in it. Stop it first, or use --force`);
}

async function refuseIfWorkIsThere(project: Project, row: WorktreeRow) {
  refuseIfOccupied(project, row);
  const unsaved = await unsavedOrUnknown(project, row);
  if (unsaved)
    throw refusal(row, `it has ${unsaved}. Commit that work, or use --force, which saves it first`);
  // Without its folder there is only the branch, and that stays.
  if (!row.branch || !existsSync(topOf(project, row))) return;
  const { unmerged, baseBranch } = await branchStanding(project, row);
  if (unmerged > 0)
    throw refusal(
      row,
      `${row.branch} has ${counted(unmerged, "unmerged commit")}. Merge it into ${baseBranch}, or use --force, which keeps the branch`,
    );
}

export async function stopAllIn(project: Project, { id }: WorktreeRow, by?: "merge") {
  const { live } = project.store.read((db) => usersOf(db, id));
  await Promise.all(
    live.filter(({ purpose }) => purpose !== "teardown").map(({ id }) => stopAgent(project, id, by)),
  );
}

/** The commit that the branch can be deleted at: it is Muster's, holds nothing unmerged, and is nobody's base. */
async function spentHead(project: Project, row: WorktreeRow) {
  if (
    !row.branch ||
    row.isBorrowed ||
    branchTrees(project).some(({ baseBranch }) => baseBranch === row.branch)
  )
    return null;
  const { head, unmerged } = await branchStanding(project, row);
  return unmerged === 0 ? head : null;
}

async function remove(project: Project, row: WorktreeRow, force: boolean) {
  const at = Date.now();
  let saved: SavedWork | undefined;
  let stamp: string | undefined;
  async function saveWhatIsNew() {
    // Nobody has worked in one that is half made.
    if (!row.start) return;
    const found = await survey(project, row);
    if (found.summary && found.stamp !== stamp) {
      const summary = stamp ? `After its teardown: ${found.summary}` : found.summary;
      const latest = await saveWork(project, row, found, summary, at).catch((error) => {
        throw refusal(
          row,
          `its work could not be saved (${messageOf(error)}). Mend that, or move the files away`,
        );
      });
      saved ??= latest;
    }
    stamp = found.stamp;
  }

  if (!force) await refuseIfWorkIsThere(project, onPresentBranch(project, row));
  await stopAllIn(project, row);
  // Before the teardown, which may well delete files.
  await saveWhatIsNew();
  const mayChange = saved !== undefined || teardownOf(project, row).kind !== "done";
  const failure = await tearDown(project, row).catch(messageOf);
  if (failure && !force) throw refusal(row, `${failure}. Mend that, or use --force`);
  if (mayChange) await saveWhatIsNew();
  const spent = await spentHead(project, row);

  // An agent or a run may have been started there meanwhile.
  const lateReason = await whyUntouchable(project, row);
  if (lateReason) throw refusal(row, lateReason);
  refuseIfOccupied(project, row);
  await stopAllIn(project, row);
  await discardWorktree(project, row.id, spent);
  forgetDiskUse(topOf(project, row));
  return { saved, teardownFailure: failure };
}

/** With `force`, its agents are stopped and its unsaved work is saved. A branch with unmerged commits always stays. */
export function removeWorktree(project: Project, name: string, force: boolean): Promise<Removal> {
  const { id } = project.store.read((db) => worktreeNamed(db, name));
  return inTreesTurn(id, async () => {
    const row = project.store.read((db) => worktreeRow(db, id));
    const reason = await whyUntouchable(project, row);
    if (reason) throw refusal(row, reason);
    // A removal that a crash cut short has saved what there was.
    if (row.removedAt) await discardWorktree(project, id);
    const outcome = row.removedAt ? {} : await remove(project, row, force);
    const isBranchKept = row.branch !== null && (await commitOf(project.root, refOf(row.branch))) !== null;
    return { id, path: row.path, branch: row.branch, isBranchKept, ...outcome };
  });
}

import { existsSync } from "node:fs";
import { eq, isNull, or } from "drizzle-orm";
import { MusterError } from "../../../shared/error.ts";
import { isActive } from "../../../shared/run.ts";
import { lastLanding } from "../../record/landings.ts";
import type { Db } from "../../store/database.ts";
import { resolveAmong } from "../../store/ids.ts";
import { runs, worktrees } from "../../store/tables/project-tables.ts";
import { standingOf } from "../../worktrees/branch-standing.ts";
import { refOf } from "../../worktrees/git/branches.ts";
import { type WorktreeRow, worktreeRow, worktreeRows } from "../../worktrees/queries.ts";
import { branchOnDisk } from "../../worktrees/registration.ts";
import { topOf } from "../../worktrees/worktrees.ts";
import type { Project } from "../project.ts";
import { agentRow, agentRowsIn } from "../queries.ts";
import { defaultBase } from "../work.ts";

const selectRuns = (db: Db) =>
  db
    .select({ id: runs.id, name: runs.name, state: runs.state, worktree: runs.worktree, ticket: runs.ticket })
    .from(runs);

/** The agents that have been in a worktree, oldest first, and its run: one that goes on, or else the last. */
export function usersOf(db: Db, id: string) {
  const inside = agentRowsIn(db, id);
  const ofStep = inside.findLast(({ run }) => run)?.run;
  const all = selectRuns(db)
    .where(or(eq(runs.worktree, id), eq(runs.id, ofStep ?? "")))
    .orderBy(runs.startedAt)
    .all();
  const run = all.find(isActive) ?? all.at(-1);
  const ticket = inside.findLast(({ ticket }) => ticket)?.ticket ?? run?.ticket ?? undefined;
  return { inside, live: inside.filter(({ alive }) => alive), run, ticket };
}

/** An agent may have made a branch of its own, or renamed the one that it was given. The work is then on that one. */
export function onPresentBranch(project: Project, row: WorktreeRow): WorktreeRow {
  const branch = row.kind === "branch" && row.driver === project.id && branchOnDisk(topOf(project, row));
  return branch && branch !== row.baseBranch ? { ...row, branch } : row;
}

/** Those that have not been removed, oldest first. One of the user's own counts once, and only while it is there. */
export function presentTrees(project: Project) {
  const rows = project.store.read((db) => worktreeRows(db, isNull(worktrees.removedAt)));
  const isLatest = (row: WorktreeRow) => rows.findLast(({ path }) => path === row.path) === row;
  return rows
    .filter((row) => row.kind !== "adopted" || (isLatest(row) && existsSync(row.path)))
    .map((row) => onPresentBranch(project, row));
}

/** This Muster's worktrees that are on a branch and ready. */
export const branchTrees = (project: Project) =>
  presentTrees(project).filter(
    ({ driver, branch, start, kind }) => driver === project.id && branch && (start || kind === "adopted"),
  );

export const landingOf = ({ store, id }: Project, { branch, createdAt }: WorktreeRow) => {
  const landing = branch
    ? store.read((db) => lastLanding(db, { work: refOf(branch), driver: id }))
    : undefined;
  // An earlier branch may have had the same name.
  return landing && landing.at >= createdAt ? landing : undefined;
};

export const baseBranchOf = async (project: Project, row: WorktreeRow) =>
  row.baseBranch ?? (await defaultBase(project));

export async function branchStanding(project: Project, row: WorktreeRow) {
  const baseBranch = await baseBranchOf(project, row);
  const landed = landingOf(project, row)?.head;
  return { baseBranch, ...(await standingOf(project, row, { baseBranch, landed })) };
}

/** `name` is a worktree's branch, or the id of the worktree or of an agent or run in it. */
export function worktreeNamed(db: Db, name: string) {
  const onBranch = worktreeRows(db, eq(worktrees.branch, name));
  const byBranch = onBranch.find(({ removedAt }) => !removedAt) ?? onBranch.at(-1);
  if (byBranch) return byBranch;
  const { id, kind, label } = resolveAmong(db, ["agent", "run", "worktree"], name);
  if (kind === "worktree") return worktreeRow(db, id);
  const owner = kind === "agent" ? agentRow(db, id) : selectRuns(db).where(eq(runs.id, id)).get();
  if (owner?.worktree) return worktreeRow(db, owner.worktree);
  throw new MusterError("not-found", `The ${kind} "${label}" has no worktree: it works in the checkout.`);
}

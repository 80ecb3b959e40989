import { randomUUID } from "node:crypto";
import { existsSync, realpathSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { and, eq } from "drizzle-orm";
import { MusterError } from "../../../shared/error.ts";
import { createTurns } from "../../../shared/in-turn.ts";
import { headline, shortSha } from "../../../shared/text.ts";
import type { Work } from "../../../shared/work.ts";
import type { Where } from "../../../shared/worktree.ts";
import { present } from "../../store/ids.ts";
import { worktrees } from "../../store/tables/project-tables.ts";
import { isBranchName } from "../../worktrees/git/branch-list.ts";
import { baseCommit, contains, ORIGIN, readBase, refOf } from "../../worktrees/git/branches.ts";
import { commitOf, git } from "../../worktrees/git/git.ts";
import { isInside } from "../../worktrees/git/repository.ts";
import { type WorktreeRow, worktreeRow, worktreeRows } from "../../worktrees/queries.ts";
import {
  adoptWorktree,
  discardWorktree,
  ensureWorktree,
  type NewWorktree,
  startingPoint,
} from "../../worktrees/worktrees.ts";
import type { Project } from "../project.ts";
import { fetchLatest } from "../remotes/remote-git.ts";
import { defaultBase, findWork } from "../work.ts";

/** The project's folder in a tree. The checkout has no `worktree`. */
export type TreeOfWork = { folder: string; worktree?: string };

const treeOf = ({ path, id }: WorktreeRow): TreeOfWork => ({ folder: path, worktree: id });

const ownRows = ({ store, id }: Project, where: ReturnType<typeof and>) =>
  store.read((db) => worktreeRows(db, and(eq(worktrees.driver, id), where)));

/** Leaves nothing behind if it fails. */
function make(
  project: Project,
  { id = randomUUID(), ...request }: Omit<NewWorktree, "id" | "kind" | "source"> & { id?: string },
) {
  return ensureWorktree(project, { ...request, id, kind: "branch", source: project.root }).catch(
    async (error) => {
      await discardWorktree(project, id);
      throw error;
    },
  );
}

/** The branch's earlier worktree is made again if it is gone, so that its agents can go on there. */
async function treeOnBranch(project: Project, branch: string, baseBranch: string) {
  const last = ownRows(project, and(eq(worktrees.kind, "branch"), eq(worktrees.branch, branch))).at(-1);
  if (last && (!last.start || !existsSync(last.path)))
    return ensureWorktree(project, { id: last.id, kind: "branch", name: branch, source: project.root });
  const commit = await commitOf(project.root, refOf(branch));
  if (!commit) throw new MusterError("not-found", `The branch ${branch} has been deleted.`);
  return make(project, { name: branch, from: { baseBranch, commit, branch } });
}

const inTurn = createTurns();

/** Where to start something on this work. A branch that is checked out nowhere gets a worktree. */
export async function treeFor(project: Project, { key, baseBranch, isCheckout }: Work): Promise<TreeOfWork> {
  if (isCheckout) return { folder: project.root };
  return inTurn(`${project.id}/${key}`, async () => {
    // Another caller may have made it meanwhile.
    const { top, folder, branch } = await findWork(project, { work: key, base: baseBranch });
    if (!top || !folder) return treeOf(await treeOnBranch(project, present(branch), baseBranch));
    const known = ownRows(project, eq(worktrees.path, folder)).findLast(
      (row) => !row.removedAt && (row.kind !== "adopted" || row.branch === (branch ?? null)),
    );
    if (!known) return treeOf(await adoptWorktree(project, { top, path: folder, branch, baseBranch }));
    return treeOf(await ensureWorktree(project, { ...known, name: key, source: project.root }));
  });
}

/** `origin/develop` means `develop`, which is then fetched. */
async function branchMeant(root: string, name: string) {
  if (!(await isBranchName(root, name)))
    throw new MusterError("invalid", `"${headline(name, 80)}" is not the name of a branch.`);
  const bare = name.replace(/^origin\//, "");
  return bare === name || (await commitOf(root, refOf(name))) ? name : bare;
}

async function freshBase(project: Project, branch: string) {
  const { root } = project;
  const failure = await fetchLatest(project, branch);
  const { commit, fetched, upstream } = await readBase(root, branch);
  const notes = [
    failure &&
      `${branch} could not be fetched, so the work starts from its last known commit, ${shortSha(commit)}. ${failure}`,
    fetched &&
      !(await contains(root, commit, fetched)) &&
      `Your ${branch} and the one on ${upstream.remote} have diverged. The work starts from yours.`,
  ];
  return { commit, notes: notes.flatMap((note) => note || []) };
}

type Naming = { name: string; ticket?: string; id?: string };

async function newTree(project: Project, naming: Naming, chosen: string | undefined) {
  const { root } = project;
  await startingPoint(root);
  const baseBranch = await branchMeant(root, chosen ?? (await defaultBase(project)));
  const { commit, notes } = await freshBase(project, baseBranch);
  return treeOf(await make(project, { ...naming, notes, from: { baseBranch, commit } }));
}

/** A branch that only `origin` has gets a local one, as it would from `git switch`. */
async function localBranch(project: Project, name: string) {
  const { root } = project;
  if (!(await isBranchName(root, name))) return undefined;
  const branch = await branchMeant(root, name);
  if (await commitOf(root, refOf(branch))) return branch;
  await fetchLatest(project, branch);
  const commit = await commitOf(root, ORIGIN + branch);
  if (commit) await git(root, ["branch", "--quiet", "--", branch, commit]);
  return commit ? branch : undefined;
}

const workOrRemoteBranch = (project: Project, name: string, base: string | undefined) =>
  findWork(project, { work: name, base }).catch(async (error) => {
    const isUnknown = error instanceof MusterError && error.kind === "not-found";
    const branch = isUnknown && (await inTurn(project.id, () => localBranch(project, name)));
    if (!branch) throw error;
    return findWork(project, { work: refOf(branch), base });
  });

async function existingTree(project: Project, on: string, chosen: string | undefined) {
  const { root } = project;
  const base = chosen && (await branchMeant(root, chosen));
  if (base) await baseCommit(root, base);
  // The checkout needs no git.
  if (on === "." || on === root) return { folder: root, base };
  await startingPoint(root);
  return { ...(await treeFor(project, await workOrRemoteBranch(project, on, base))), base };
}

function subfolderOf(tree: string, folder: string) {
  const cwd = resolve(tree, folder);
  const isFolder = existsSync(cwd) && statSync(cwd).isDirectory();
  if (isFolder && isInside(realpathSync(tree), realpathSync(cwd))) return cwd;
  throw new MusterError(
    "not-found",
    `There is no folder "${folder}" in ${tree}. Name one inside the project; a worktree has only those that are committed.`,
  );
}

/** Where an agent or a run starts. `cwd` is `folder`, or the subfolder that was asked for. */
export type Site = TreeOfWork & { cwd: string; base?: string; notes: string[] };

/** Gets the place ready for `start`. A worktree that was made for it goes again if that fails. */
export async function startAt<T>(
  project: Project,
  { worktree, on, base, folder }: Where,
  naming: Naming,
  start: (site: Site) => Promise<T>,
) {
  if (worktree && on !== undefined)
    throw new MusterError("invalid", "Choose one: a new worktree, or existing work to start on.");
  const isNew = on === undefined && (worktree ?? base !== undefined);
  const tree: TreeOfWork = isNew
    ? await newTree(project, naming, base)
    : await existingTree(project, on ?? ".", base);
  const { worktree: id } = tree;
  try {
    const notes = id ? project.store.read((db) => worktreeRow(db, id).notes) : [];
    return await start({ ...tree, notes, cwd: folder ? subfolderOf(tree.folder, folder) : tree.folder });
  } catch (error) {
    if (isNew && id) await discardWorktree(project, id);
    throw error;
  }
}

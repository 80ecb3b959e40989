import { isNull } from "drizzle-orm";
import { createTurns } from "../../shared/in-turn.ts";
import type { Reviewable } from "../../shared/review.ts";
import type { Project } from "../agents/project.ts";
import { findWork } from "../agents/work.ts";
import { landedHead } from "../record/landings.ts";
import { worktrees } from "../store/tables/project-tables.ts";
import {
  baseCommit,
  type CheckedOut,
  checkedOutTrees,
  contains,
  HEADS,
  refOf,
} from "../worktrees/git/branches.ts";
import { commitOf, git, readable } from "../worktrees/git/git.ts";
import { isInside, requireCheckout } from "../worktrees/git/repository.ts";
import { worktreeRows } from "../worktrees/queries.ts";

/** The newest first, each with its last commit and that one's time. */
async function branchesOf(root: string, ...filter: string[]) {
  const format = "--format=%(committerdate:unix) %(objectname) %(refname:lstrip=2)";
  const listing = readable(
    await git(root, ["for-each-ref", "--sort=-committerdate", format, ...filter, HEADS]),
  );
  return new Map(
    [...listing.matchAll(/^(\d+) (\w+) (.+)$/gm)].map(([, seconds, head, name = ""]) => [
      name,
      { head, at: Number(seconds) * 1000 },
    ]),
  );
}

export const branchNames = async ({ root }: Project) => [...(await branchesOf(root)).keys()];

/** A squash or a rebase leaves no trace of the branch's own commits in the base. */
const hasLanded = ({ store, id }: Project, work: string, head: string | undefined) =>
  store.read((db) => landedHead(db, { work, driver: id })) === head;

async function ofTree(project: Project, { top, branch }: CheckedOut): Promise<Reviewable> {
  const [{ key, title, agent, run, ticket, isCheckout, baseBranch }, status, head] = await Promise.all([
    findWork(project, { work: top }),
    git(top, ["status", "--porcelain", "--untracked-files=normal"], { maxBytes: 1 }),
    commitOf(top),
  ]);
  const base = await baseCommit(top, baseBranch).catch(() => undefined);
  return {
    title,
    branch,
    agent,
    run,
    ticket,
    work: isCheckout ? "." : key,
    place: isCheckout ? "checkout" : "worktree",
    isDirty: status !== "",
    isUnmerged:
      head !== null && !hasLanded(project, key, head) && !(base && (await contains(top, base, head))),
  };
}

// Each runs several gits at once.
const TREES_AT_ONCE = 4;

async function ofTrees(project: Project, trees: CheckedOut[]) {
  // A step's own tree or copy is on no branch, and is no piece of work.
  const ofSteps = project.store.read((db) => worktreeRows(db, isNull(worktrees.branch)));
  const works = trees.filter(({ top, branch }) => branch || !ofSteps.some(({ path }) => isInside(top, path)));
  const inTurn = createTurns();
  const found = await Promise.all(
    works.map((tree, at) =>
      // A tree that is being made or removed is left out for now.
      inTurn(String(at % TREES_AT_ONCE), () => ofTree(project, tree)).catch(() => []),
    ),
  );
  return found.flat();
}

async function unmergedBranches(project: Project) {
  const base = await baseCommit(project.root, (await findWork(project, { work: "." })).baseBranch);
  return branchesOf(project.root, `--no-merged=${base}`);
}

/** The checkout, each worktree, and the other branches that have commits which the checkout's base lacks. */
export async function reviewables(project: Project): Promise<Reviewable[]> {
  const { root } = project;
  await requireCheckout(root);
  const trees = await checkedOutTrees(root);
  const [inTrees, times, unmerged] = await Promise.all([
    ofTrees(project, trees),
    branchesOf(root),
    unmergedBranches(project),
  ]);
  const all: Reviewable[] = inTrees.map((one) => ({ ...one, at: times.get(one.branch ?? "")?.at }));
  for (const { branch } of trees) unmerged.delete(branch ?? "");
  for (const [branch, { head, at }] of unmerged)
    if (!hasLanded(project, refOf(branch), head))
      all.push({
        work: refOf(branch),
        title: branch,
        branch,
        place: "branch",
        at,
        isDirty: false,
        isUnmerged: true,
      });
  return all;
}

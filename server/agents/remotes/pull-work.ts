import { MusterError } from "../../../shared/error.ts";
import { itemAddress } from "../../../shared/forge.ts";
import { MUSTER } from "../../../shared/history.ts";
import { createTurns } from "../../../shared/in-turn.ts";
import { isSamePath } from "../../forge/addresses.ts";
import type { RemotePull } from "../../forge/forge.ts";
import { addressOf } from "../../forge/sites.ts";
import { addPullRow, changePullRow, fieldsOfPull, pullRowsNumbered } from "../../record/pulls.ts";
import { checkedOutTrees, contains, forkPoint, mainBranch, refOf } from "../../worktrees/git/branches.ts";
import { commitOf, git } from "../../worktrees/git/git.ts";
import type { Project } from "../project.ts";
import { fetchBase, fetchPullHead } from "./remote-git.ts";
import { type Remote, repositoryOf, requireRemoteAt, targetRemote } from "./remotes.ts";

export { baseOfOpenPull as pullsBase } from "../../record/pulls.ts";

const REMEMBER_MS = 30_000;

const inTurn = createTurns();

/** Moves a branch from one commit to another, unless someone works on it. */
export async function moveIdleBranch({ root }: Project, branch: string, from: string, to: string) {
  if ((await checkedOutTrees(root)).some((tree) => tree.branch === branch)) return false;
  await git(root, ["update-ref", "-m", "muster: follow the pull request", refOf(branch), to, from]);
  return true;
}

/** Makes a branch at that commit. False if the name is taken, or is no name for a branch. */
const makeBranch = (root: string, branch: string, head: string) =>
  git(root, ["branch", "--no-track", "--", branch, head]).then(
    () => true,
    () => false,
  );

/** Whether a local branch of the pull request's name is that work, and not another that happens to be so called. */
async function isSameWork(root: string, local: string, head: string, base: string) {
  const shared = await forkPoint(root, local, head);
  return shared === local || shared === head || (shared !== null && !(await contains(root, base, shared)));
}

async function branchFor(project: Project, target: Remote, pull: RemotePull) {
  const { root } = project;
  const { head, number, sourceBranch } = pull;
  await fetchPullHead(project, target, pull);
  const base = await fetchBase(project, target, pull.baseBranch);
  // A fork's "main" is not ours.
  if (isSamePath(pull.sourcePath, target.path)) {
    if (await makeBranch(root, sourceBranch, head)) return { branch: sourceBranch, fetched: head };
    const local = await commitOf(root, refOf(sourceBranch));
    if (local && (await isSameWork(root, local, head, base))) {
      if (local !== head && (await contains(root, head, local)))
        await moveIdleBranch(project, sourceBranch, local, head);
      return { branch: sourceBranch, fetched: null };
    }
  }
  const stem = `${target.site.kind === "gitlab" ? "mr" : "pr"}-${number}`;
  for (let copy = 1; ; copy++) {
    const branch = copy > 1 ? `${stem}-${copy}` : stem;
    const local = await commitOf(root, refOf(branch));
    if (local && local !== head) continue;
    if (local || (await makeBranch(root, branch, head))) return { branch, fetched: head };
    if (copy > 1) throw new MusterError("unavailable", `Git cannot make the branch ${branch} in ${root}.`);
  }
}

async function knownBranch({ id, root, store }: Project, repository: string, number: number) {
  const row = store
    .read((db) => pullRowsNumbered(db, id, number))
    .findLast((row) => isSamePath(row.repository, repository));
  return { row, branch: row && (await commitOf(root, refOf(row.branch))) ? row.branch : undefined };
}

async function fetchPull(project: Project, target: Remote, number: number) {
  const repository = addressOf(target);
  const known = await knownBranch(project, repository, number);
  if (known.branch) return known.branch;
  const pull = await (await repositoryOf(project, target)).pull(number);
  const place = await branchFor(project, target, pull);
  await project.store.write(MUSTER, (writer) =>
    known.row
      ? changePullRow(writer, known.row.id, place)
      : addPullRow(writer, {
          ...fieldsOfPull(pull),
          ...place,
          driver: project.id,
          kind: target.site.kind,
          repository,
        }),
  );
  return place.branch;
}

const targets = new Map<string, { remote: Remote; at: number }>();

/** The repository that a bare number means. The review screen asks every few seconds. */
async function usualTarget(project: Project) {
  const known = targets.get(project.id);
  if (known && Date.now() - known.at < REMEMBER_MS) return known.remote;
  const remote = await targetRemote(project, await mainBranch(project.root));
  targets.set(project.id, { remote, at: Date.now() });
  return remote;
}

/** The local branch for a pull request's address or number, fetched if need be. Undefined for any other name. */
export async function branchOfPull(project: Project, name: string): Promise<string | undefined> {
  const address = itemAddress(name);
  if (address?.type === "issue")
    throw new MusterError(
      "invalid",
      `That is an issue, not a pull request. Make a ticket of it with "muster ticket add".`,
    );
  const number = address?.number ?? Number(/^[#!]([1-9]\d{0,9})$/.exec(name)?.[1]);
  if (!number) return undefined;
  const repository = address ? `${address.origin}/${address.path}` : addressOf(await usualTarget(project));
  const { branch } = await knownBranch(project, repository, number);
  return (
    branch ??
    inTurn(project.id, async () => fetchPull(project, await requireRemoteAt(project, repository), number))
  );
}

import { existsSync } from "node:fs";
import { MusterError } from "../../shared/error.ts";
import { commitOf, git, readable } from "./git.ts";

export const HEADS = "refs/heads/";

export const refOf = (branch: string) => `${HEADS}${branch}`;

export type CheckedOut = { top: string; branch?: string };

/** The repository's trees whose folders exist, whoever made them. The main checkout is the first. */
export async function checkedOutTrees(folder: string): Promise<CheckedOut[]> {
  const listing = readable(await git(folder, ["worktree", "list", "--porcelain", "-z"]));
  return listing.split("\0\0").flatMap((entry) => {
    const field = (name: string) =>
      entry
        .split("\0")
        .find((line) => line.startsWith(name))
        ?.slice(name.length);
    const top = field("worktree ");
    return top && existsSync(top) ? { top, branch: field(`branch ${HEADS}`) } : [];
  });
}

/** Undefined on no branch. */
export async function branchAt(folder: string) {
  const ref = readable(await git(folder, ["symbolic-ref", "--quiet", "HEAD"], { mayDecline: true })).trim();
  return ref.slice(HEADS.length) || undefined;
}

export const forkPoint = async (folder: string, one: string, other: string) =>
  (await git(folder, ["merge-base", one, other], { mayDecline: true })).trim() || null;

export const contains = async (folder: string, commit: string, ancestor: string) =>
  commit === ancestor || (await forkPoint(folder, commit, ancestor)) === ancestor;

/** Where a branch is fetched from: its upstream, or else the branch of its name on `origin`. */
export async function upstreamOf(folder: string, branch: string) {
  const format = "--format=%(refname)%00%(upstream:remotename)%00%(upstream:remoteref)%00%(upstream)";
  const lines = readable(await git(folder, ["for-each-ref", format, refOf(branch)])).split("\n");
  const [, remote, ref, tracking] =
    lines.map((line) => line.split("\0")).find(([name]) => name === refOf(branch)) ?? [];
  return remote && remote !== "." && ref && tracking
    ? { remote, ref, tracking }
    : { remote: "origin", ref: refOf(branch), tracking: `refs/remotes/origin/${branch}` };
}

/** A base's commit: the local branch's, unless it is only behind what was last fetched. */
export async function baseCommit(folder: string, branch: string) {
  const [local, fetched] = await Promise.all([
    commitOf(folder, refOf(branch)),
    upstreamOf(folder, branch).then(({ tracking }) => commitOf(folder, tracking)),
  ]);
  const commit = fetched && (!local || (await contains(folder, fetched, local))) ? fetched : local;
  if (commit) return commit;
  throw new MusterError("not-found", `There is no branch "${branch}" with a commit in ${folder}.`);
}

/** The repository's trunk: the remote's default branch, else one of the usual names, else the one checked out. */
export async function mainBranch(folder: string) {
  const remotes = "refs/remotes/origin/";
  const ofRemote = readable(
    await git(folder, ["symbolic-ref", "--quiet", `${remotes}HEAD`], { mayDecline: true }),
  );
  if (ofRemote) return ofRemote.trim().slice(remotes.length);
  for (const name of ["main", "master"]) if (await commitOf(folder, refOf(name))) return name;
  const current = await branchAt(folder);
  if (current) return current;
  throw new MusterError(
    "refused",
    `${folder} is on no branch. Name a base, or set worktree.base in .muster/config.json.`,
  );
}

/** A merge has begun in this tree, and is not committed yet. */
export const isMerging = async (top: string) => (await commitOf(top, "MERGE_HEAD")) !== null;

/** How many commits only `head` has, and how many only `base` has. */
export async function distance(folder: string, { base, head }: { base: string; head: string }) {
  const counts = await git(folder, ["rev-list", "--left-right", "--count", `${base}...${head}`, "--"]);
  const [behind = 0, ahead = 0] = counts.split("\t").map(Number);
  return { ahead, behind };
}

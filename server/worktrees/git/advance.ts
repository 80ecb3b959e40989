import { MusterError, messageOf } from "../../../shared/error.ts";
import { named } from "../../../shared/text.ts";
import { branchAt, checkedOutTrees, refOf } from "./branches.ts";
import { type GitOptions, git, readable, splitZ } from "./git.ts";

const foldersOf = (path: string) => [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index));

/** Git would itself refuse most of these, but it brings back a file that the user has deleted. */
async function inTheWay(top: string, commit: string) {
  const [status, changes] = await Promise.all([
    git(top, [
      "status",
      "--porcelain",
      "-z",
      "--no-renames",
      "--untracked-files=all",
      "--ignored=matching",
      "--ignore-submodules=all",
    ]),
    git(top, ["diff-tree", "-r", "-z", "--name-only", "HEAD", commit]),
  ]);
  const changed = splitZ(changes);
  const touched = new Set([...changed, ...changed.flatMap(foldersOf)]);
  return splitZ(status)
    .map((line) => line.slice(3))
    .filter((path) => touched.has(path))
    .map(readable);
}

/** `git merge` as its arguments say. A squash or a strategy from the user's config overrules even `--ff-only`. */
export async function mergeInTree(folder: string, args: string[], options: GitOptions = {}) {
  const branch = (await branchAt(folder)) ?? "HEAD";
  // Unlike `-c`, this takes a name that holds "=".
  const withoutOwnOptions = `--config-env=branch.${branch}.mergeOptions=MUSTER_NOTHING`;
  const merge = ["merge", "--strategy=ort", "--no-autostash", "--no-overwrite-ignore", ...args];
  await git(folder, [withoutOwnOptions, ...merge], {
    ...options,
    env: { ...options.env, MUSTER_NOTHING: "" },
  });
}

/** Moves a checked-out branch forward, with its files and index. It overwrites nothing that is not committed. */
export async function advanceTree(top: string, commit: string) {
  const paths = await inTheWay(top, commit);
  if (paths.length > 0) {
    throw new MusterError(
      "refused",
      `Nothing was changed: ${top} has uncommitted changes to ${named(paths)}. Commit, stash or move them first.`,
    );
  }
  await mergeInTree(top, ["--quiet", "--ff-only", "--no-verify-signatures", commit]);
}

/** Only ever forward, so a commit that reached the branch meanwhile makes this fail. */
export async function advanceBranch(folder: string, branch: string, commit: string) {
  const tree = (await checkedOutTrees(folder)).find((tree) => tree.branch === branch);
  if (tree) return advanceTree(tree.top, commit);
  // Unlike `update-ref`, this refuses a branch that is being rebased.
  await git(folder, [
    "fetch",
    "--no-tags",
    "--no-write-fetch-head",
    "--no-auto-gc",
    ".",
    `${commit}:${refOf(branch)}`,
  ]).catch((cause) => {
    if (!messageOf(cause).includes("refusing to fetch into")) throw cause;
    throw new MusterError(
      "refused",
      `Nothing was changed: ${branch} is being rebased or bisected. Finish or abort that first.`,
      { cause },
    );
  });
}

import type { Code } from "../../../shared/work.ts";
import { treeOfCommit } from "./branches.ts";
import { type GitOptions, type Raw, readable, splitZ } from "./git.ts";
import { type PrivateOptions, privateGit, requireCheckout, type TreePlace } from "./repository.ts";

export const AS_MUSTER = {
  GIT_AUTHOR_NAME: "Muster",
  GIT_AUTHOR_EMAIL: "muster@localhost",
  GIT_COMMITTER_NAME: "Muster",
  GIT_COMMITTER_EMAIL: "muster@localhost",
};

// The same work then gives the same commit, and not another object each time.
const AT_ONE_TIME = { GIT_AUTHOR_DATE: "@0 +0000", GIT_COMMITTER_DATE: "@0 +0000" };

/** Git on the whole repository, with the snapshots' objects and the repository's. It writes only to the former. */
export async function withSnapshots(place: TreePlace, args: string[], options: PrivateOptions = {}) {
  const checkout = await requireCheckout(place.root);
  return privateGit(place, { ...checkout, folder: checkout.top }, args, { borrows: true, ...options });
}

/** The work's files, uncommitted ones too, merged into its base. It changes nothing in the repository. */
export async function mergedTree(place: TreePlace, { base, head, tree }: Code) {
  const commitTree = ["commit-tree", "--no-gpg-sign", "-m", "Work", "-p", head, tree];
  const work =
    tree === (await treeOfCommit(place.root, head))
      ? head
      : (await withSnapshots(place, commitTree, { env: { ...AS_MUSTER, ...AT_ONE_TIME } })).trim();
  return mergeTrees((args, options) => withSnapshots(place, args, options), base, work);
}

/** Merges two commits without any folder. With conflicts, `tree` holds their markers. */
export async function mergeTrees(
  run: (args: string[], options: GitOptions) => Promise<Raw>,
  one: string,
  other: string,
) {
  const merge = ["merge-tree", "--write-tree", "--name-only", "--no-messages", "-z", one, other];
  const [tree = "", ...conflicts] = splitZ(await run(merge, { mayDecline: true }));
  return { tree, conflicts: conflicts.map(readable) };
}

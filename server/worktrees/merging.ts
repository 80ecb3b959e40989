import type { Code } from "../../shared/work.ts";
import { readable, splitZ } from "./git.ts";
import { type PrivateOptions, privateGit, requireCheckout, type TreePlace } from "./repository.ts";

const AS_MUSTER = {
  GIT_AUTHOR_NAME: "Muster",
  GIT_AUTHOR_EMAIL: "muster@localhost",
  GIT_COMMITTER_NAME: "Muster",
  GIT_COMMITTER_EMAIL: "muster@localhost",
};

/** Git on the whole repository, with the snapshots' objects and the repository's. It writes only to the former. */
export async function withSnapshots(place: TreePlace, args: string[], options: PrivateOptions = {}) {
  const checkout = await requireCheckout(place.root);
  return privateGit(place, { ...checkout, folder: checkout.top }, args, { borrows: true, ...options });
}

/** The work's files, uncommitted ones too, merged into its base. It changes nothing in the repository. */
export async function mergedTree(place: TreePlace, { base, head, tree }: Code) {
  const commitTree = ["commit-tree", "--no-gpg-sign", "-m", "Work", "-p", head, tree];
  const work = (await withSnapshots(place, commitTree, { env: AS_MUSTER })).trim();
  const merge = ["merge-tree", "--write-tree", "--name-only", "--no-messages", "-z", base, work];
  const [merged = "", ...conflicts] = splitZ(await withSnapshots(place, merge, { mayDecline: true }));
  return { tree: merged, conflicts: conflicts.map(readable) };
}

import { randomUUID } from "node:crypto";
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { Snapshot } from "../../shared/worktree.ts";
import { commitOf, git, readable } from "./git.ts";
import { copyIndex, pathspecs } from "./private-index.ts";
import { privateGit, requireCheckout, snapshotFolder, type TreePlace } from "./repository.ts";
import { snapshot } from "./snapshot.ts";

/** Lets `use` work on a copy of the tree's own index. */
export async function withIndexCopy<T>(place: TreePlace, top: string, use: (index: string) => Promise<T>) {
  const own = readable(await git(top, ["rev-parse", "--path-format=absolute", "--git-path", "index"])).trim();
  const index = join(snapshotFolder(place, "merges"), randomUUID());
  try {
    if (existsSync(own)) copyIndex(own, index);
    return await use(index);
  } finally {
    rmSync(index, { force: true });
  }
}

export const isSparse = async (top: string) =>
  (await git(top, ["config", "--type=bool", "core.sparseCheckout"], { mayDecline: true })).trim() === "true";

/** As a commit of the whole tree would be. In a sparse checkout, a snapshot alone lacks the files left out. */
export async function wholeSnapshot(place: TreePlace, top: string): Promise<Snapshot | null> {
  if (!(await isSparse(top))) return snapshot(place, top);
  const checkout = await requireCheckout(top);
  return withIndexCopy(place, top, async (index) => {
    const run = (...args: string[]) =>
      privateGit(place, checkout, ["-c", "core.sparseCheckout=true", ...args], {
        index,
        borrows: true,
        mayDecline: true,
      });
    await run("add", "--all", "--sparse", ...pathspecs(place, top));
    return { head: await commitOf(top), tree: (await run("write-tree", "--missing-ok")).trim() };
  });
}

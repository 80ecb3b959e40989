import { randomUUID } from "node:crypto";
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { Snapshot } from "../../../shared/worktree.ts";
import { git, readable } from "../git/git.ts";
import { findCheckout, privateGit, snapshotFolder, type TreePlace } from "../git/repository.ts";
import { copyIndex, pathspecs } from "./private-index.ts";
import { readFolder } from "./snapshot.ts";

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
  const checkout = await findCheckout(top);
  if (!checkout) return null;
  const { head, tree, hasSkipped } = await readFolder(place, checkout);
  if (!hasSkipped || !(await isSparse(top))) return { head, tree };
  return withIndexCopy(place, top, async (index) => {
    const run = (...args: string[]) =>
      privateGit(place, checkout, ["-c", "core.sparseCheckout=true", ...args], {
        index,
        borrows: true,
        mayDecline: true,
      });
    await run("add", "--all", "--sparse", ...pathspecs(place, top));
    return { head, tree: (await run("write-tree", "--missing-ok")).trim() };
  });
}

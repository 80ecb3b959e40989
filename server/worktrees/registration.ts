import { existsSync, readFileSync, realpathSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { type GitOptions, git } from "./git.ts";
import { requireCheckout, type TreePlace } from "./repository.ts";

/** Git's own folder for one worktree, with its HEAD, index and submodules. It outlasts a tree deleted by hand. */
export async function registrationOf(place: TreePlace, top: string) {
  const { common } = await requireCheckout(place.root);
  const folder = join(common, "worktrees", basename(top));
  const pointer = join(folder, "gitdir");
  const exists = existsSync(pointer);
  const listedAt = exists ? dirname(resolve(folder, readFileSync(pointer, "utf8").trim())) : top;
  const isElsewhere =
    existsSync(listedAt) && !(existsSync(top) && realpathSync(top) === realpathSync(listedAt));
  return {
    ...{ folder, exists },
    movedTo: isElsewhere ? listedAt : undefined,
    isLocked: existsSync(join(folder, "locked")),
    git: (args: string[], options?: GitOptions) => git(common, ["--git-dir", folder, ...args], options),
  };
}

/** The branch that is checked out in a linked worktree, read without starting git. Undefined if that does not tell. */
export function branchOnDisk(top: string) {
  try {
    const folder = readFileSync(join(top, ".git"), "utf8").replace(/^gitdir: |\n$/g, "");
    // With reftable, the file names ".invalid".
    return /^ref: refs\/heads\/([^.].*)/.exec(readFileSync(resolve(top, folder, "HEAD"), "utf8"))?.[1];
  } catch {
    return undefined;
  }
}

export type Registration = Awaited<ReturnType<typeof registrationOf>>;

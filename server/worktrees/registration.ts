import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, realpathSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { type GitOptions, git } from "./git/git.ts";
import { requireCheckout, type TreePlace } from "./git/repository.ts";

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
    folder,
    exists,
    movedTo: isElsewhere ? listedAt : undefined,
    isLocked: existsSync(join(folder, "locked")),
    git: (args: string[], options?: GitOptions) => git(common, ["--git-dir", folder, ...args], options),
  };
}

const reftableHeads = new Map<string, { tables: string; head: string }>();

/** Only git can read a reftable, so it is asked each time that the list of tables has changed. */
function headInReftable(folder: string) {
  const tables = readFileSync(join(folder, "reftable/tables.list"), "utf8");
  const known = reftableHeads.get(folder);
  if (known?.tables === tables) return known.head;
  const ask = ["--git-dir", folder, "symbolic-ref", "--quiet", "HEAD"];
  const { stdout: head, error } = spawnSync("git", ask, { encoding: "utf8" });
  if (error) throw error;
  reftableHeads.set(folder, { tables, head });
  return head;
}

/** The branch that is checked out in a linked worktree, as a rule without starting git. Undefined if that does not tell. */
export function branchOnDisk(top: string) {
  try {
    const folder = resolve(top, readFileSync(join(top, ".git"), "utf8").replace(/^gitdir: |\n$/g, ""));
    const written = readFileSync(join(folder, "HEAD"), "utf8").replace(/^ref: /, "");
    const head = written.startsWith("refs/heads/.invalid") ? headInReftable(folder) : written;
    return /^refs\/heads\/(.+)/.exec(head)?.[1];
  } catch {
    return undefined;
  }
}

export type Registration = Awaited<ReturnType<typeof registrationOf>>;

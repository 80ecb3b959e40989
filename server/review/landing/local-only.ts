import { existsSync } from "node:fs";
import { join } from "node:path";
import { named } from "../../../shared/text.ts";
import type { Code, Work } from "../../../shared/work.ts";
import type { Project } from "../../agents/project.ts";
import { commitOf, git, readable, splitZ } from "../../worktrees/git/git.ts";
import { withSnapshots } from "../../worktrees/git/merging.ts";
import { requireCheckout } from "../../worktrees/git/repository.ts";
import { worktreeRow } from "../../worktrees/queries.ts";

/** Files such as `.env` that Muster copied in. An agent that rewrites `.gitignore` makes them part of its work. */
const copiedPaths = ({ store }: Project, { worktree }: Work) =>
  Object.keys(worktree ? store.read((db) => worktreeRow(db, worktree).copied) : {}).map(
    (path) => `:(literal)${path}`,
  );

async function copiedIn(project: Project, work: Work, command: string[]) {
  const paths = copiedPaths(project, work);
  if (paths.length === 0) return undefined;
  const [name = "", ...range] = command;
  const listing = await withSnapshots(project, [
    name,
    "-z",
    "--name-only",
    "--diff-filter=A",
    "--no-renames",
    ...range,
    "--",
    ...paths,
  ]);
  const found = [...new Set(splitZ(readable(listing)))];
  return found.length > 0
    ? `${named(found)}, which Muster copied from your checkout and which may hold secrets`
    : undefined;
}

/** In words, those that its files have and `head` has not. */
export const copiedInFiles = (project: Project, work: Work, { head, tree }: Code) =>
  copiedIn(project, work, ["diff-tree", "-r", head, tree]);

/** In words, those that any of its commits holds, even if a later one deletes them. */
export function copiedInCommits(project: Project, work: Work, { base, head }: Code) {
  // By default the log says nothing of what a merge commit itself adds.
  const everyCommit = ["--full-history", "-c", "--no-follow", `${base}..${head}`];
  return copiedIn(project, work, ["log", "--format=", "--no-show-signature", ...everyCommit]);
}

/** Submodules that point at a commit which only the work's tree has. */
export async function strandedSubmodules(project: Project, { top }: Work, { base, head }: Code) {
  if (!top || !existsSync(join(top, ".gitmodules"))) return [];
  const changes = readable(await git(top, ["diff-tree", "-r", "-z", "--ignore-submodules=none", base, head]));
  const main = (await requireCheckout(project.root)).top;
  const stranded: string[] = [];
  for (const [, commit = "", path = ""] of changes.matchAll(/:\d+ 160000 \w+ (\w+) \w\0([^\0]+)/g)) {
    const has = (tree: string) =>
      existsSync(join(tree, path, ".git")) && commitOf(join(tree, path), `${commit}^{commit}`);
    if ((await has(main)) || !(await has(top))) continue;
    if (await git(join(top, path), ["rev-list", "-1", commit, "--not", "--remotes"])) stranded.push(path);
  }
  return stranded;
}

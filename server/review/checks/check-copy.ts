import { existsSync } from "node:fs";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import type { Project } from "../../agents/project.ts";
import { contains, treeOfCommit } from "../../worktrees/git/branches.ts";
import { git } from "../../worktrees/git/git.ts";
import { AS_MUSTER, withSnapshots } from "../../worktrees/git/merging.ts";
import { ensureWorktree } from "../../worktrees/worktrees.ts";
import { packagesIn } from "./check-packages.ts";
import type { CheckRunRow } from "./check-queries.ts";

/** The merge as a commit that no branch holds, so that a check which asks git finds a clean tree, as it does in CI. */
async function mergeCommit(project: Project, { base, head, merged }: CheckRunRow) {
  const { root } = project;
  const isOnBase = await contains(root, head, base);
  if (isOnBase && (await treeOfCommit(root, head)) === merged) return head;
  const parents = (isOnBase ? [head] : [base, head]).flatMap((parent) => ["-p", parent]);
  const commitTree = ["commit-tree", "--no-gpg-sign", "-m", "Merge for checks", ...parents, merged];
  const commit = (await withSnapshots(project, commitTree, { env: AS_MUSTER })).trim();
  const input = `${commit}\n^${base}\n^${head}\n`;
  const pack = await withSnapshots(project, ["pack-objects", "--quiet", "--revs", "--stdout"], { input });
  await git(root, ["unpack-objects", "-q"], { input: pack });
  return commit;
}

/** Makes the disposable copy that the checks run in, and gives its folder. Safe to repeat. */
export async function makeCopy(project: Project, run: CheckRunRow) {
  const { path } = await ensureWorktree(project, {
    id: run.id,
    kind: "copy",
    name: `check ${run.title}`,
    source: existsSync(run.source) ? run.source : project.root,
    files: { head: await mergeCommit(project, run), tree: run.merged },
    isCommitted: true,
  });
  // They are links to the source's packages, which an installer must not write through.
  const replaced = run.steps.some(({ isSetup }) => isSetup) ? await packagesIn(path) : [];
  for (const folder of replaced)
    await rm(join(path, folder.replace(/\/$/, "")), { recursive: true, force: true });
  return path;
}

import { type Agent, isAtWork } from "../../../shared/agent.ts";
import { MusterError } from "../../../shared/error.ts";
import { named } from "../../../shared/text.ts";
import type { Work } from "../../../shared/work.ts";
import type { Project } from "../../agents/project.ts";
import { agentRow } from "../../agents/queries.ts";
import { fetchLatest } from "../../agents/remotes/remote-git.ts";
import { treeFor } from "../../agents/trees/trees.ts";
import { codeOf } from "../../agents/work.ts";
import { advanceBranch, advanceTree, mergeInTree } from "../../worktrees/git/advance.ts";
import { baseCommit, distance, isMerging } from "../../worktrees/git/branches.ts";
import { commitOnto, mergeInRepository } from "../../worktrees/git/merge-commits.ts";
import { AS_MUSTER, mergedTree } from "../../worktrees/git/merging.ts";
import { updateMessage } from "./messages.ts";
import { oneAtATime } from "./turns.ts";

const notChanged = (why: string) => new MusterError("refused", `Nothing was changed: ${why}`);

/** Files must not change under an agent's hands. */
function refuseIfAtWork({ store }: Project, { agent }: Work) {
  const row = agent && store.read((db) => agentRow(db, agent));
  if (row && isAtWork(row)) throw notChanged(`"${row.name}" is working there. Wait for its turn to end.`);
}

/** Merges the freshly fetched base into the work. No commit is rewritten, so a later push needs no force. */
export const updateBranch = (project: Project, work: Work) =>
  oneAtATime(project, async () => {
    const { root } = project;
    const { top, branch, baseBranch, title } = work;
    const unfetched = await fetchLatest(project, baseBranch);
    // Not the code's base, which for merged work is an earlier one.
    const [base, { head }] = await Promise.all([baseCommit(root, baseBranch), codeOf(project, work)]);
    const { ahead, behind } = await distance(root, { base, head });
    if (behind === 0) return { head, gained: 0, unfetched };
    refuseIfAtWork(project, work);
    const { tree, conflicts } = await mergeInRepository(root, head, base);
    if (conflicts.length > 0)
      throw notChanged(
        `"${title}" conflicts with ${baseBranch} in ${named(conflicts)}. Hand that to the agent (--hand-over).`,
      );
    const commit =
      ahead === 0
        ? base
        : await commitOnto(root, { base: head, head: base }, tree, "merge", updateMessage(work));
    if (top) await advanceTree(top, commit);
    else if (branch) await advanceBranch(root, branch, commit);
    return { head: commit, gained: behind, unfetched };
  });

/** Begins the merge of a base that conflicts, since a sandbox may keep an agent from writing to git. Gives the files. */
export const beginConflictedMerge = (project: Project, work: Work) =>
  oneAtATime(project, async () => {
    refuseIfAtWork(project, work);
    const { folder } = await treeFor(project, work);
    await fetchLatest(project, work.baseBranch);
    const code = await codeOf(project, work);
    const { conflicts } = await mergedTree(project, code);
    if (await isMerging(folder)) return conflicts;
    if (conflicts.length === 0) throw notChanged(`"${work.title}" has no conflict with ${work.baseBranch}.`);
    if (code.isDirty) throw notChanged(`"${work.title}" has uncommitted changes. Commit them first.`);
    const merge = ["--no-ff", "--no-commit", "-m", updateMessage(work), code.base];
    await mergeInTree(folder, merge, { mayDecline: true, env: AS_MUSTER });
    return conflicts;
  });

/** Asks the agent to resolve the work's conflicts with its base. */
export async function handOverConflict(
  project: Project,
  work: Work,
  tell: (message: string) => Promise<Agent>,
) {
  const conflicts = await beginConflictedMerge(project, work);
  return tell(
    [
      `Muster has begun to merge the base branch ${JSON.stringify(work.baseBranch)} into your work, and these files conflict:`,
      conflicts.map((path) => `- ${JSON.stringify(path)}`).join("\n"),
      "Resolve each so that both sides' intent survives, leave no conflict markers, and run the checks. Do not abort the merge. You need not commit: a person will.",
    ].join("\n\n"),
  );
}

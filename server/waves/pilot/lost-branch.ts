import { MUSTER } from "../../../shared/history.ts";
import { recordLanded } from "../../record/landings.ts";
import { isInBase, landingCommit } from "../../worktrees/branch-standing.ts";
import { baseCommit, refOf } from "../../worktrees/git/branches.ts";
import { blocked, type Given, lostBranchOf, type Outcome } from "./row-step.ts";

/** Throws a step's error, unless the row's branch is gone. A person may merge and delete it before any watcher looks. */
export async function unlessBranchIsLost(given: Given, error: unknown): Promise<Outcome> {
  const branch = await lostBranchOf(given);
  if (!branch) throw error;
  const { project, wave, row } = given;
  const { root, store, id: driver } = project;
  const { committed: head, ticket } = row;
  const baseBranch = wave.base ?? "";
  const base = await baseCommit(root, baseBranch);
  if (!head || !(await isInBase(project, base, head)))
    return blocked("refused", `Its branch ${branch} has been deleted, and ${baseBranch} lacks its work`);
  const landing = {
    driver,
    work: refOf(branch),
    ticket,
    head,
    baseBranch,
    commit: await landingCommit(root, base, head),
  };
  await store.write(MUSTER, (writer) => recordLanded(writer, { ...landing, how: "by-hand" }));
  return { state: "landing" };
}

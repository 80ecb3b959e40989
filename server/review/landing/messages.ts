import { headline, withoutControls } from "../../../shared/text.ts";
import type { Code, Work } from "../../../shared/work.ts";
import type { Project } from "../../agents/project.ts";
import { codeOf } from "../../agents/work.ts";
import { latestResults } from "../../record/results.ts";
import { isMerging } from "../../worktrees/git/branches.ts";
import { readable, splitZ } from "../../worktrees/git/git.ts";
import { ownCommits } from "../../worktrees/git/merge-commits.ts";
import { withSnapshots } from "../../worktrees/git/merging.ts";

const SUBJECT_CHARS = 72;
const BODY_CHARS = 2000;

const asMessage = (subject: string, body = "") =>
  [headline(subject, SUBJECT_CHARS), withoutControls(body).trim()].filter(Boolean).join("\n\n");

/** The work's title, and what its agent last said of it. */
export function draftMessage({ store }: Project, { title, agent, isCheckout, ticket }: Work) {
  const result = agent && store.read((db) => latestResults(db, [agent]).get(agent));
  const summary =
    result && result.status === "done" && result.summary.length <= BODY_CHARS ? result.summary : "";
  return isCheckout && !ticket
    ? asMessage(summary || "Update files")
    : asMessage(title, summary === title ? "" : summary);
}

export async function draftMergeMessages({ root }: Project, { title, branch }: Work, code: Code) {
  const commits = await ownCommits(root, code);
  const subjects = commits.map(({ message }) => `- ${headline(message)}`).join("\n");
  const [only, second] = commits;
  return {
    merge: asMessage(`Merge "${title}"`, branch && branch !== title ? `From the branch ${branch}.` : ""),
    squash: only && !second ? only.message.trim() : asMessage(title, subjects),
  };
}

export async function uncommittedFiles(project: Project, { head, tree }: Code) {
  const changed = await withSnapshots(project, ["diff-tree", "-r", "--name-only", "-z", head, tree]);
  return splitZ(readable(changed)).map((path) => headline(path));
}

/** For a person to edit, with the files that a commit would take. */
export async function draftMessages(project: Project, work: Work) {
  const isResolving = work.top !== undefined && (await isMerging(work.top));
  const code = await codeOf(project, work);
  return {
    files: await uncommittedFiles(project, code),
    commit: isResolving ? updateMessage(work) : draftMessage(project, work),
    ...(await draftMergeMessages(project, work, code)),
  };
}

export const updateMessage = ({ baseBranch, branch, title }: Work) =>
  `Merge ${baseBranch} into ${branch ?? title}`;

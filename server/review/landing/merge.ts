import { MusterError } from "../../../shared/error.ts";
import { MUSTER, PERSON } from "../../../shared/history.ts";
import type { Landing, NewMerge, Readiness } from "../../../shared/landing.ts";
import { named, shortSha } from "../../../shared/text.ts";
import { type Code, isSameCode, type Work } from "../../../shared/work.ts";
import type { Project } from "../../agents/project.ts";
import { fetchLatest } from "../../agents/remotes/remote-git.ts";
import { codeOf } from "../../agents/work.ts";
import { beginLanding, completeLanding, lastLanding } from "../../record/landings.ts";
import { advanceBranch } from "../../worktrees/git/advance.ts";
import { distance, isMerging, treeOfCommit } from "../../worktrees/git/branches.ts";
import { commitOnto, mergeInRepository } from "../../worktrees/git/merge-commits.ts";
import { mergedTree } from "../../worktrees/git/merging.ts";
import { clearance } from "../clearance.ts";
import { draftMergeMessages } from "./messages.ts";
import { movedSinceShown, oneAtATime } from "./turns.ts";
import { settleLandings } from "./watch-landings.ts";

const notMerged = (why: string) => new MusterError("refused", `Nothing was merged: ${why}`);

export function landingOf(project: Project, work: Work, { head }: Code) {
  const last = project.store.read((db) => lastLanding(db, { work: work.key, driver: project.id }));
  return last?.head === head && last.baseBranch === work.baseBranch ? last : undefined;
}

export async function readiness(project: Project, work: Work, code: Code): Promise<Readiness> {
  const [apart, { conflicts }, { obstacles }, merging] = await Promise.all([
    distance(project.root, code),
    mergedTree(project, code),
    clearance(project, work, code),
    work.top !== undefined && isMerging(work.top),
  ]);
  return { ...apart, conflicts, isMerging: merging, obstacles, landed: landingOf(project, work, code) };
}

/** The tree that the base would get, unless something that no person can override is in the way. */
async function resultOf(project: Project, work: Work, code: Code & { isDirty: boolean }) {
  const { title, branch, baseBranch } = work;
  if (branch === baseBranch)
    throw notMerged(`${branch} is the base itself. Name another base, or only commit.`);
  if (code.isDirty)
    throw notMerged(`"${title}" has uncommitted changes. Commit them first ("muster commit").`);
  const landed = landingOf(project, work, code);
  if (landed) throw notMerged(`"${title}" is in ${baseBranch} already, as ${shortSha(landed.commit)}.`);
  const { tree, conflicts } = await mergeInRepository(project.root, code.base, code.head);
  if (conflicts.length > 0)
    throw notMerged(
      `"${title}" conflicts with ${baseBranch} in ${named(conflicts)}. Resolve that on its branch, or hand it to the agent ("muster update --hand-over").`,
    );
  if (tree === (await treeOfCommit(project.root, code.base)))
    throw notMerged(`"${title}" has no change that ${baseBranch} lacks.`);
  return tree;
}

/** Lands the work on its base, here. It pushes nothing. Pilot gives a `guard`, which throws to call the merge off. */
export const mergeWork = (
  project: Project,
  work: Work,
  request: Omit<NewMerge, "work" | "base">,
  guard?: () => void,
): Promise<Landing> =>
  oneAtATime(project, async () => {
    const { root, store, id: driver } = project;
    const { baseBranch, ticket } = work;
    const { strategy = "merge" } = request;
    await Promise.all([settleLandings(project), fetchLatest(project, baseBranch)]);
    const code = await codeOf(project, work);
    if (request.code && !isSameCode(request.code, code)) throw movedSinceShown("merged");
    const tree = await resultOf(project, work, code);
    const { obstacles } = await clearance(project, work, code);
    const reason = obstacles.length > 0 ? request.override : undefined;
    if (obstacles.length > 0 && !reason)
      throw notMerged(
        `${obstacles.join(". ")}. Get fresh passing verdicts ("muster check", "muster review approve"), or give a reason with --override.`,
      );

    const drafts = await draftMergeMessages(project, work, code);
    const message = request.message ?? (strategy === "squash" ? drafts.squash : drafts.merge);
    const commit = await commitOnto(root, code, tree, strategy, message);
    const landing = {
      driver,
      work: work.key,
      ticket,
      base: code.base,
      head: code.head,
      baseBranch,
      commit,
      how: strategy,
    };
    const override = reason ? { reason, obstacles } : undefined;
    const actor = guard ? MUSTER : PERSON;
    guard?.();
    const row = await store.write(actor, (writer) => beginLanding(writer, { ...landing, override }), {
      durable: true,
    });
    await advanceBranch(root, baseBranch, commit).catch(async (error) => {
      await store.write(actor, (writer) => writer.update("landing", row, { state: "abandoned" }));
      throw error;
    });
    return store.write(actor, (writer) => completeLanding(writer, row), { durable: true });
  });

import { MusterError } from "../../../shared/error.ts";
import { FORGE_NAMES } from "../../../shared/forge.ts";
import { type Actor, PERSON } from "../../../shared/history.ts";
import { HOLD_WORDS, type PullMerge, pullName } from "../../../shared/pull.ts";
import { named, shortSha } from "../../../shared/text.ts";
import type { Work } from "../../../shared/work.ts";
import type { Project } from "../../agents/project.ts";
import { fetchBase } from "../../agents/remotes/remote-git.ts";
import { repositoryOf, requireRemoteAt } from "../../agents/remotes/remotes.ts";
import { codeOf } from "../../agents/work.ts";
import { isRefusal } from "../../forge/failures.ts";
import { changePullRow, type PullRow, standingPullRow, toPull } from "../../record/pulls.ts";
import { clearance } from "../clearance.ts";
import { branchOf, onBranch, refreshRow, requireOpenRow } from "./pull-state.ts";

function obstaclesOnForge({ jobs, reviews, hold }: PullRow) {
  const jobsThat = (state: string) =>
    (jobs ?? []).filter((job) => job.state === state).map(({ name }) => name);
  const [failed, running, objectors] = [
    jobsThat("failed"),
    jobsThat("running"),
    reviews?.changesAskedBy ?? [],
  ];
  return [
    !jobs && "Its CI could not be read",
    !reviews && "Its reviews could not be read",
    failed.length > 0 && `CI failed: ${named(failed)}`,
    running.length > 0 && `CI has not finished: ${named(running)}`,
    objectors.length > 0 && `Changes are asked for by ${named(objectors)}`,
    // An administrator's token may get past these rules unasked.
    hold && hold !== "checking" && HOLD_WORDS[hold],
  ].flatMap((obstacle) => obstacle || []);
}

/** Verdicts are of the code here, so they count only while the forge would merge the same. */
async function obstaclesTo(project: Project, work: Work, row: PullRow) {
  const { baseBranch } = row;
  const base = await fetchBase(project, await requireRemoteAt(project, row.repository), baseBranch);
  const code = await codeOf(project, { ...work, baseBranch });
  const differences = [
    code.head !== row.head &&
      `Its head is ${shortSha(row.head)}, but the work here is at ${shortSha(code.head)}`,
    code.isDirty && "The work here has changes that are not committed",
    code.base !== base &&
      `${baseBranch} here has commits that ${FORGE_NAMES[row.kind]} lacks, so the checks would be of another result`,
  ].flatMap((obstacle) => obstacle || []);
  const { obstacles } = await clearance(project, { ...work, baseBranch }, code);
  return [...differences, ...obstacles, ...obstaclesOnForge(row)];
}

async function mergeable(project: Project, work: Work) {
  const row = await requireOpenRow(project, work);
  const pull = toPull(row);
  if (pull.isDraft)
    throw new MusterError(
      "refused",
      `${pullName(pull)} is a draft. Mark it as ready first, with "muster pr ready".`,
    );
  if (pull.hasConflicts)
    throw new MusterError(
      "refused",
      `${pullName(pull)} conflicts with ${pull.baseBranch}. Bring it up to date, and push again.`,
    );
  return { row, pull, obstacles: await obstaclesTo(project, work, row) };
}

/** Takes a draft out of that state. Safe to repeat. */
export const markPullReady = (project: Project, work: Work) =>
  onBranch(project, branchOf(work), async () => {
    const row = await requireOpenRow(project, work);
    if (!row.isDraft) return toPull(row);
    const repository = await repositoryOf(project, await requireRemoteAt(project, row.repository));
    await repository.markReady(toPull(row));
    return toPull(await refreshRow(project, row.id));
  });

/** The head that would be merged, and what a person would have to override. */
export const planPullMerge = (project: Project, work: Work) =>
  onBranch(project, branchOf(work), async () => {
    const { pull, obstacles } = await mergeable(project, work);
    return { pull, obstacles };
  });

/** `guard` runs just before the forge is asked, and calls the merge off by throwing. */
type Merger = { actor?: Actor; guard?: () => void };

/** Merges on the forge, which does so only while `head` is the head. Safe to repeat. */
export const mergePull = (
  project: Project,
  work: Work,
  wanted: PullMerge,
  { actor = PERSON, guard }: Merger = {},
) =>
  onBranch(project, branchOf(work), async () => {
    const { store } = project;
    const { head = (await codeOf(project, work)).head, strategy = "merge", override: reason } = wanted;
    const mergedAlready = () => {
      const row = store.read((db) => standingPullRow(db, project.id, branchOf(work)));
      return row?.state === "merged" && row.head.startsWith(head) ? toPull(row) : undefined;
    };
    try {
      const { row, pull, obstacles } = await mergeable(project, work);
      const target = await requireRemoteAt(project, row.repository);
      const repository = await repositoryOf(project, target);
      if (!pull.head.startsWith(head))
        throw new MusterError(
          "refused",
          `Nothing was merged: the head of ${pullName(pull)} is ${shortSha(pull.head)}, not ${shortSha(head)}. Push or fetch, and look at it again.`,
        );
      if (obstacles.length > 0 && !reason)
        throw new MusterError(
          "refused",
          `${pullName(pull)} was not merged. ${obstacles.join(". ")}. Mend that, or give a reason with --override.`,
        );
      const setOverride = (override: PullRow["override"]) =>
        store.write(actor, (writer) => changePullRow(writer, row.id, { override }), { durable: true });
      await setOverride(reason && obstacles.length > 0 ? { head: pull.head, reason, obstacles } : null);
      guard?.();
      await repository.mergePull(pull, strategy).catch(async (error) => {
        if (isRefusal(error)) await setOverride(null);
        // Only the answer may have been lost. If this fails too, the first error is the one to tell.
        await refreshRow(project, row.id).catch(() => {});
        throw error;
      });
      return toPull(await refreshRow(project, row.id));
    } catch (error) {
      const merged = mergedAlready();
      if (!merged) throw error;
      return merged;
    }
  });

import { MusterError, messageOf } from "../../../shared/error.ts";
import { MUSTER } from "../../../shared/history.ts";
import { pullName } from "../../../shared/pull.ts";
import { shortSha } from "../../../shared/text.ts";
import { grantOf } from "../../../shared/wave/wave-grant.ts";
import type { Code, Work } from "../../../shared/work.ts";
import { hasCommit } from "../../agents/remotes/remote-git.ts";
import { ForgeError, isOutage } from "../../forge/failures.ts";
import { lastLanding } from "../../record/landings.ts";
import { type PullRow, standingPullRow, toPull } from "../../record/pulls.ts";
import { openPull, refuseUnpushedBase, whyNoForge } from "../../review/pulls/pull.ts";
import { mergePull } from "../../review/pulls/pull-merge.ts";
import { branchOf, currentRow, isJustAsked, onBranch } from "../../review/pulls/pull-state.ts";
import { contains, refOf } from "../../worktrees/git/branches.ts";
import { isCiExpected, standingOf } from "./pull-standing.ts";
import { rowAhead, updateRow } from "./pull-update.ts";
import { amendRow, blocked, type Given, mayMerge, mergeGuard, type Outcome } from "./row-step.ts";

// A row waits no longer than this before it asks whether the one ahead has had its time.
const TURN_MS = 60_000;
// GitLab may answer before it has merged.
const MERGING_MS = 5000;
const NOT_NOW = [405, 406, 409, 422];
// GitHub also answers 405 to a way of merging that the repository never takes.
const NEVER = /are not allowed|can't be rebased|merge queue/i;

type OfRow = Pick<Given, "project" | "row">;

/** One that was merged before the row began is not the row's. */
function pullRowOf({ project: { store, id: driver }, row: { branch, startedAt } }: OfRow) {
  if (!branch) return undefined;
  return store.read((db) => {
    const pull = standingPullRow(db, driver, branch);
    const merge = pull?.state === "merged" ? lastLanding(db, { work: refOf(branch), driver }) : undefined;
    return merge && merge.at < (startedAt ?? 0) ? undefined : pull;
  });
}

export function pullOf(given: OfRow) {
  const row = pullRowOf(given);
  return row && toPull(row);
}

/** All on the forge that a row may be waiting for. */
export function forgeStamp(given: OfRow) {
  const pull = pullRowOf(given);
  return pull && [toPull(pull), pull.hold === "behind" && rowAhead(given.project, pull)];
}

/** A silent forge must not hold up a server that stops. What is cut short is safe to repeat. */
function unlessHalted<T>({ signal }: Given, job: () => Promise<T>) {
  signal.throwIfAborted();
  return new Promise<T>((resolve, reject) => {
    const halt = () => reject(signal.reason);
    signal.addEventListener("abort", halt);
    job()
      .then(resolve, reject)
      .finally(() => signal.removeEventListener("abort", halt));
  });
}

/** The row's pull request, if it has one, as the forge has it now. A refusal to tell is left as its problem. */
async function freshPull(given: Given, work: Work) {
  const { project } = given;
  const known = pullRowOf(given);
  if (!known || (isJustAsked(known) && !known.problem && known.hold !== "checking")) return known;
  await onBranch(project, branchOf(work), () => currentRow(project, work)).catch((error) => {
    if (!(error instanceof MusterError) || isOutage(error)) throw error;
  });
  return pullRowOf(given);
}

const nameOf = (pull: PullRow) => pullName(toPull(pull));

/** Where the pull request has been merged, closed or changed, which pilot must not undo. */
async function doneByHand(
  { project }: Given,
  work: Work,
  { head }: Code,
  pull: PullRow,
): Promise<Outcome | undefined> {
  if (pull.state === "closed") return blocked("pull-closed", `${nameOf(pull)} was closed without a merge`);
  if (pull.baseBranch !== work.baseBranch)
    return blocked("forge", `The base of ${nameOf(pull)} is ${pull.baseBranch}, not ${work.baseBranch}`);
  if (pull.state === "merged") return { state: "landing" };
  if (pull.head === head) return undefined;
  if ((await hasCommit(project, pull.head)) && (await contains(project.root, head, pull.head)))
    return undefined;
  return blocked("changed", `${shortSha(pull.head)} was pushed to ${nameOf(pull)}, and no run has passed it`);
}

/** For a pull request at the row's own commit. */
async function heldByForge(given: Given, pull: PullRow): Promise<Outcome | undefined> {
  const standing = standingOf(pull, await isCiExpected(given.project, pull), Date.now());
  const reason = `${nameOf(pull)}: ${standing?.reason}`;
  if (standing?.kind === "stop") return blocked("forge", reason);
  // Where a person is to merge, pilot waits only for CI to start. From then on the jobs say whose turn it is.
  if (!mayMerge(given) && standing?.forMs === undefined) return undefined;
  if (standing?.kind === "ask-again") throw new MusterError("unavailable", reason);
  if (standing?.kind === "ask-person") return { state: "waiting", cause: "forge", reason };
  if (standing) return { state: "landing", reason, againInMs: standing.forMs };
  const ahead = pull.hold === "behind" && rowAhead(given.project, pull);
  if (ahead)
    return { state: "landing", reason: `Waits for its turn to land, after ${ahead}`, againInMs: TURN_MS };
}

async function push(given: Given, work: Work, code: Code, open?: PullRow) {
  const { outcome, behaviour } = given.planned.goal;
  await refuseUnpushedBase(given.project, work, code);
  const description = [outcome, behaviour].filter(Boolean).join("\n\n");
  await openPull(
    given.project,
    work,
    { head: code.head, updates: open?.number ?? undefined },
    { description },
  );
}

async function publishNow(given: Given, work: Work, code: Code): Promise<Outcome | undefined> {
  const { project, planned } = given;
  const byHand = (pull?: PullRow) => pull && doneByHand(given, work, code, pull);
  const before = await freshPull(given, work);
  const stopped = await byHand(before);
  if (stopped) return stopped;
  const mayPush = grantOf(planned.goal.authorization) === "pull";
  if (before?.head !== code.head && mayPush && !(await whyNoForge(project, work))) {
    try {
      await push(given, work, code, before);
    } catch (error) {
      const overtaken = before && (await byHand(pullRowOf(given)));
      if (overtaken) return overtaken;
      throw error;
    }
  }
  const pull = pullRowOf(given);
  const since = await byHand(pull);
  if (!pull || since) return since;
  if (pull.head === code.head) return heldByForge(given, pull);
  return blocked("forge", `${nameOf(pull)} lacks ${shortSha(code.head)}, and its goal authorizes no push`);
}

/** Pushes the commit and opens its pull request, where the goal allows. Gives what holds the row on the forge, if anything. */
export const publish = (given: Given, work: Work, code: Code) =>
  unlessHalted(given, () => publishNow(given, work, code));

/** In a row's turn, before it is measured: the merge before it may have left its branch behind. */
export async function catchUpOnForge(given: Given, work: Work, code: Code): Promise<Outcome | undefined> {
  const known = pullRowOf(given);
  if (!known) return undefined;
  const { project } = given;
  const isCurrent = await contains(project.root, code.head, code.base);
  if (!isCurrent)
    await unlessHalted(given, () => onBranch(project, known.branch, () => currentRow(project, work)));
  const held = await publish(given, work, code);
  const pull = pullRowOf(given);
  if (held || pull?.hold !== "behind") return held;
  if (isCurrent)
    throw new MusterError("unavailable", `The forge takes ${nameOf(pull)} to be behind its base.`);
  if (grantOf(given.planned.goal.authorization) !== "pull")
    return blocked("forge", `${nameOf(pull)} must be brought up to date, and its goal authorizes no push`);
  await updateRow(given, work, pull);
  return { state: "landing", reason: `Is brought up to date with ${work.baseBranch}`, againInMs: 0 };
}

/** For a row that has a pull request, in its turn, once it has been measured on the present base. */
export async function mergeOnForge(given: Given, work: Work, code: Code): Promise<Outcome> {
  const { project, wave, signal } = given;
  function guard() {
    signal.throwIfAborted();
    mergeGuard(given)();
  }
  const wanted = { head: code.head, strategy: wave.plan.strategy };
  await amendRow(given, { reason: "Is being merged on the forge" });
  try {
    await unlessHalted(given, () => mergePull(project, work, wanted, { actor: MUSTER, guard }));
    return { state: "landing", againInMs: MERGING_MS };
  } catch (error) {
    if (!(error instanceof MusterError) || isOutage(error)) throw error;
    // The pull request may have changed while the row was measured.
    const held = await catchUpOnForge(given, work, code);
    if (held) return held;
    const isForNow =
      error instanceof ForgeError && NOT_NOW.includes(error.status ?? 0) && !NEVER.test(error.message);
    throw isForNow ? new MusterError("unavailable", messageOf(error)) : error;
  }
}

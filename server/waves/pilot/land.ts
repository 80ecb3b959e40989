import { once } from "node:events";
import { isVerdictOf } from "../../../shared/check.ts";
import { MusterError } from "../../../shared/error.ts";
import { headline, named, shortSha } from "../../../shared/text.ts";
import type { Verdict } from "../../../shared/verdict.ts";
import { type Code, isSameCode, type Work } from "../../../shared/work.ts";
import { fetchLatest } from "../../agents/remotes/remote-git.ts";
import { codeOf } from "../../agents/work.ts";
import { checkWork } from "../../review/checks/checks.ts";
import { clearance } from "../../review/clearance.ts";
import { mergeWork } from "../../review/landing/merge.ts";
import { oneAtATime } from "../../review/landing/turns.ts";
import { settleLandings } from "../../review/landing/watch-landings.ts";
import { mergedTree } from "../../worktrees/git/merging.ts";
import { CHANGED, UNMERGED } from "./deliver.ts";
import { catchUpOnForge, mergeOnForge, pullOf } from "./pull-step.ts";
import {
  amendRow,
  blocked,
  type Given,
  mayMerge,
  mergeGuard,
  nextRun,
  type Outcome,
  workOf,
} from "./row-step.ts";

// A row whose worker has settled this many conflicts goes to a person with the next.
const MAX_CONFLICTS = 2;
const LINE_CHARS = 200;

const AGAIN: Outcome = { state: "landing", reason: "The base has moved again", isQueued: true };

async function inConflict({ project, row }: Given, work: Work, code: Code): Promise<Outcome | undefined> {
  const { conflicts } = await mergedTree(project, code);
  if (conflicts.length === 0) return undefined;
  if (row.conflicts < MAX_CONFLICTS) return { ...nextRun("resolve"), conflicts: row.conflicts + 1 };
  return blocked("conflict", `It conflicts with ${work.baseBranch} again, in ${named(conflicts)}`);
}

/** Runs the checks on the merge result, unless each has a verdict on exactly this code. */
async function measure(given: Given, work: Work, code: Code) {
  const { project, signal } = given;
  const cleared = await clearance(project, work, code);
  const isMeasured = cleared.checks.every((check) =>
    cleared.verdicts.some((one) => !one.stale && isVerdictOf(one, check)),
  );
  if (isMeasured) return cleared;
  await amendRow(given, { reason: `Is measured on ${work.baseBranch} at ${shortSha(code.base)}` });
  // The checks outlast a server that stops, and the next one joins them.
  const listening = new AbortController();
  signal.throwIfAborted();
  await Promise.race([checkWork(project, work, code), once(signal, "abort", listening)]).finally(() =>
    listening.abort(),
  );
  signal.throwIfAborted();
  return clearance(project, work, code);
}

function failureOn({ baseBranch }: Work, { base }: Code, failed: Verdict[]) {
  const told = failed.map(({ by, evidence }) => {
    const lastLine = headline(evidence.tail?.text.trimEnd().split("\n").at(-1) ?? "", LINE_CHARS);
    return `"${by}" fails${lastLine && ` (${lastLine})`}`;
  });
  return blocked("fails-on-base", `Together with ${baseBranch} at ${shortSha(base)}, ${named(told)}`);
}

async function merge(given: Given, work: Work, code: Code): Promise<Outcome> {
  const { project, wave } = given;
  const { verdicts, obstacles } = await measure(given, work, code);
  const failed = verdicts.filter(({ kind, passed, stale }) => kind === "check" && !passed && !stale);
  // On a base that has moved meanwhile, the check of a row that has just landed must fail.
  if (failed.length > 0)
    return isSameCode(code, await codeOf(project, work)) ? failureOn(work, code, failed) : AGAIN;
  if (obstacles.length > 0) throw new MusterError("refused", obstacles.join(". "));
  if (pullOf(given)) return mergeOnForge(given, work, code);
  await mergeWork(project, work, { strategy: wave.plan.strategy, code }, mergeGuard(given));
  return { state: "landing" };
}

/** In a row's turn: measures it on the base as it is now, and merges it. */
export async function land(given: Given): Promise<Outcome> {
  const { project, row } = given;
  if (!mayMerge(given)) return UNMERGED;
  const work = await workOf(given);
  await fetchLatest(project, work.baseBranch);
  const code = await codeOf(project, work);
  if (code.isDirty || code.tree !== row.passed?.tree) return CHANGED;
  // A merge that a crash cut short may be in this base, and then its row's verify commands count.
  await oneAtATime(project, () => settleLandings(project));
  try {
    return (
      (await inConflict(given, work, code)) ??
      (await catchUpOnForge(given, work, code)) ??
      (await merge(given, work, code))
    );
  } catch (error) {
    if (given.signal.aborted) throw error;
    if (!mayMerge(given)) return UNMERGED;
    if (isSameCode(code, await codeOf(project, work))) throw error;
    return AGAIN;
  }
}

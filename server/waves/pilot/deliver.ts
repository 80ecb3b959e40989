import { MusterError } from "../../../shared/error.ts";
import { headline } from "../../../shared/text.ts";
import { grantOf } from "../../../shared/wave/wave-grant.ts";
import type { Code, Work } from "../../../shared/work.ts";
import { codeOf } from "../../agents/work.ts";
import { standingVerdicts } from "../../record/verdicts.ts";
import { judgeOf, rejects } from "../../review/clearance.ts";
import { commitWork } from "../../review/landing/commit.ts";
import { draftMessage } from "../../review/landing/messages.ts";
import { isAuthorized, oneRow } from "../authorization.ts";
import { publish } from "./pull-step.ts";
import { withUpdate } from "./pull-update.ts";
import { contractOf } from "./row-combo.ts";
import {
  blocked,
  type Given,
  GOAL_CHANGED,
  mayGoOn,
  mayMerge,
  nextRun,
  type Outcome,
  withPassed,
  workOf,
} from "./row-step.ts";

export const CHANGED = blocked("changed", "Its files have changed since its run passed them");

export const UNMERGED: Outcome = {
  state: "ready",
  cause: "unmerged",
  reason: "It has passed, and waits for a person to merge it",
};

const QUEUED: Outcome = { state: "landing", reason: "Waits for its turn to land", isQueued: true };

/** A hook may change files, as a formatter does. That is still the commit that was allowed, and is measured anew. */
async function commit(given: Given, work: Work, code: Code): Promise<[Given, Code]> {
  const { project } = given;
  const { isDirty, ...after } = await commitWork(project, work, {
    message: draftMessage(project, work),
    code,
  });
  if (isDirty) throw new MusterError("refused", "A git hook changed files, and left them uncommitted.");
  return [after.tree === code.tree ? given : await withPassed(given, after), after];
}

/** Takes a row that has passed as far as its goal's authorization allows: to a commit, and to a pull request. */
export async function deliver(stored: Given): Promise<Outcome> {
  const { project, wave, planned } = stored;
  if (stored.row.contract !== contractOf(wave.plan, planned)) return nextRun("build", GOAL_CHANGED);
  const work = await workOf(stored);
  const seen = await codeOf(project, work);
  const found = await withUpdate(stored, seen);
  const { row } = found;
  if (seen.tree !== row.passed?.tree) return CHANGED;
  const rejection = project.store
    .read((db) => standingVerdicts(db, { work: work.key, driver: project.id }, seen))
    .find((verdict) => rejects(verdict, seen));
  if (rejection)
    return blocked(
      "rejected",
      [`${judgeOf(rejection)} has rejected these files`, headline(rejection.summary, 300)]
        .filter(Boolean)
        .join(": "),
    );
  const grant = grantOf(planned.goal.authorization);
  const isCommittedSince = !seen.isDirty && seen.head !== row.passed.head;
  if (grant === "none" && !isCommittedSince && !isAuthorized(project, oneRow(row))) {
    const what = seen.isDirty ? "the work is uncommitted" : "what its worker committed goes no further";
    return {
      state: "ready",
      cause: "uncommitted",
      committed: seen.isDirty ? null : seen.head,
      reason: `It has passed. Its goal authorizes no commit, so ${what}`,
    };
  }
  if (!mayGoOn(found)) return { state: "landing" };
  const [given, code] = seen.isDirty ? await commit(found, work, seen) : [found, seen];
  const onward = (await publish(given, work, code)) ?? (mayMerge(given) ? QUEUED : UNMERGED);
  return { ...onward, committed: code.head };
}

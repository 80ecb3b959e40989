import { ciState, pullName } from "../../shared/pull.ts";
import { shortSha } from "../../shared/text.ts";
import { grantOf } from "../../shared/wave-grant.ts";
import type { Code, Work } from "../../shared/work.ts";
import { standingPullRow, toPull } from "../record/pulls.ts";
import { openPull, refuseUnpushedBase, whyNoForge } from "../review/pull.ts";
import { mergePull } from "../review/pull-merge.ts";
import { blocked, type Given, mergeGuard, type Outcome } from "./row-step.ts";

export function pullOf({ project, row: { branch } }: Pick<Given, "project" | "row">) {
  const row = branch ? project.store.read((db) => standingPullRow(db, project.id, branch)) : undefined;
  return row?.number ? toPull(row) : undefined;
}

/** Pushes the commit and opens its pull request, where the goal allows. Gives what holds the row on the forge, if anything. */
export async function publish(given: Given, work: Work, code: Code): Promise<Outcome | undefined> {
  const { project, planned } = given;
  let pull = pullOf(given);
  if (pull?.state === "closed") return blocked("pull-closed", `${pullName(pull)} was closed without a merge`);
  if (
    pull?.head !== code.head &&
    grantOf(planned.goal.authorization) === "pull" &&
    !(await whyNoForge(project, work))
  ) {
    await refuseUnpushedBase(project, work, code);
    pull = await openPull(project, work, { head: code.head });
  }
  if (!pull) return undefined;
  if (pull.head !== code.head)
    return blocked("changed", `${pullName(pull)} is at ${shortSha(pull.head)}, which no run has passed`);
  if (ciState(pull.jobs ?? []) === "running") return { state: "landing", reason: "Waits for CI" };
}

/** For a row that has an open pull request, in its turn, once it has been measured on the present base. */
export async function mergeOnForge(given: Given, work: Work, { head }: Code): Promise<Outcome> {
  mergeGuard(given)();
  await mergePull(given.project, work, { head, strategy: given.wave.plan.strategy });
  return { state: "landing" };
}

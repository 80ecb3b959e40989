import { type Check, isVerdictOf } from "../../shared/check.ts";
import type { Verdict } from "../../shared/verdict.ts";
import { type Code, isSameWork, type Work } from "../../shared/work.ts";
import type { Project } from "../agents/project.ts";
import { standingVerdicts } from "../record/verdicts.ts";
import { configRefusal } from "./checks/check-config.ts";
import { checksFor } from "./checks/checks.ts";
import { isDropped } from "./checks/row-checks.ts";
import { copiedInCommits, strandedSubmodules } from "./landing/local-only.ts";
import { unfinishedReviews } from "./unfinished-reviews.ts";

function checkObstacle(check: Check, verdicts: Verdict[], code: Code) {
  const { name } = check;
  const verdict = verdicts.find(({ kind, by }) => kind === "check" && by === name);
  if (!verdict) return `The check "${name}" has not run`;
  if (!isVerdictOf(verdict, check)) return `The check "${name}" has changed since it ran`;
  if (verdict.stale)
    return `The check "${name}" is stale: ${isSameWork(verdict, code) ? "the base has moved" : "the work has changed"}`;
  return verdict.passed ? undefined : `The check "${name}" failed`;
}

/** A rejection is of the work's files, so neither a move of the base nor an empty commit lifts it. */
export const rejects = ({ kind, passed, tree }: Verdict, code: Code) =>
  kind !== "check" && !passed && tree === code.tree;

export const judgeOf = ({ kind, by }: Verdict) => (kind === "person" ? "A person" : `"${by}"`);

const rejections = (verdicts: Verdict[], code: Code) =>
  verdicts.filter((verdict) => rejects(verdict, code)).map((verdict) => `${judgeOf(verdict)} rejected it`);

function obstaclesIn(verdicts: Verdict[], checks: Check[], code: Code) {
  const obstacles = [
    ...checks.flatMap((check) => checkObstacle(check, verdicts, code) ?? []),
    // The checkout may since have gone to a branch with another config.
    ...verdicts
      .filter(
        ({ kind, by, passed, stale }) =>
          kind === "check" && !passed && !stale && !checks.some(({ name }) => name === by),
      )
      .map(({ by }) => `The check "${by}" failed`),
    ...rejections(verdicts, code),
  ];
  const isVouchedFor =
    checks.length > 0 || verdicts.some(({ kind, passed, stale }) => kind !== "check" && passed && !stale);
  return obstacles.length > 0 || isVouchedFor
    ? obstacles
    : ["No check applies, and this code has no fresh approval"];
}

/** What stands between this code and a merge. */
export async function clearance(project: Project, work: Work, code: Code) {
  const unread = configRefusal(project)?.replace(/\.$/, "");
  const checks = unread ? [] : await checksFor(project, work, code);
  const copied = await copiedInCommits(project, work, code);
  const ofContent = [
    ...(copied ? [`Its commits hold ${copied}`] : []),
    ...(await strandedSubmodules(project, work, code)).map(
      (path) => `The submodule ${path} is at a commit that has not been pushed`,
    ),
  ];
  const judged = { work: work.key, driver: project.id };
  return project.store.read((db) => {
    const verdicts = standingVerdicts(db, judged, code).filter((verdict) => !isDropped(verdict, checks));
    const ofVerdicts = unread ? [unread, ...rejections(verdicts, code)] : obstaclesIn(verdicts, checks, code);
    return {
      checks,
      verdicts,
      obstacles: [...ofContent, ...ofVerdicts, ...unfinishedReviews(db, judged, code.tree, verdicts)],
    };
  });
}

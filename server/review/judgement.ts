import { type Check, isVerdictOf } from "../../shared/check.ts";
import type { Judgement, StandingVerdict } from "../../shared/check-run.ts";
import type { Verdict } from "../../shared/verdict.ts";
import type { Code, Work } from "../../shared/work.ts";
import type { Project } from "../agents/project.ts";
import { codeOf } from "../agents/work.ts";
import { standingVerdicts } from "../record/verdicts.ts";
import { configRefusal } from "./checks/check-config.ts";
import { checkRunRow, checkRunsOf, toCheckRun, verdictsOfRun } from "./checks/check-queries.ts";
import { checksFor } from "./checks/checks.ts";
import { checksOf } from "./checks/row-checks.ts";

function whatMoved(verdict: Verdict, now: Code) {
  if (verdict.tree !== now.tree) return "the files have changed";
  if (verdict.head !== now.head) return "the head has moved";
  return verdict.base === now.base ? undefined : "the base has moved";
}

function whatChanged(verdict: Verdict, checks: Check[]) {
  if (
    verdict.kind !== "check" ||
    verdict.evidence.isRerun ||
    checks.some((check) => isVerdictOf(verdict, check))
  )
    return undefined;
  return checks.some(({ name }) => name === verdict.by)
    ? "the check has changed"
    : "the trusted config has no such check";
}

function withWhyStale(verdict: Verdict, now: Code, checks: Check[]): StandingVerdict {
  const whyStale = whatChanged(verdict, checks) ?? whatMoved(verdict, now);
  return { ...verdict, stale: whyStale !== undefined, whyStale };
}

export async function judgementOf(project: Project, work: Work, shown?: Code): Promise<Judgement> {
  const { base, head, tree } = shown ?? (await codeOf(project, work));
  const code = { base, head, tree };
  const checks = checksOf(project, work);
  const due = (await checksFor(project, work, code)).map(({ name }) => name);
  const judged = { work: work.key, driver: project.id };
  return project.store.read((db) => ({
    code,
    verdicts: standingVerdicts(db, judged, code).map((verdict) => withWhyStale(verdict, code, checks)),
    checks: checks.map((check) => ({ ...check, isCalledFor: due.includes(check.name) })),
    refusal: configRefusal(project),
    run: checkRunsOf(db, judged, 1).map(toCheckRun)[0],
  }));
}

/** The verdicts that one run of the checks gave, as they stand now. */
export async function resultOfRun(project: Project, work: Work, id: string) {
  const checks = checksOf(project, work);
  const now = await codeOf(project, work);
  const verdicts = project.store.read((db) => verdictsOfRun(db, checkRunRow(db, id), now));
  return verdicts.map((verdict) => withWhyStale(verdict, now, checks));
}

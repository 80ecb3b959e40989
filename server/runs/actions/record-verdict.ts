import {
  type JudgedFinding,
  reviewOf,
  standingBlockers,
  tallyFindings,
} from "../../../shared/agent-review.ts";
import { MusterError } from "../../../shared/error.ts";
import { rejectionBy } from "../../../shared/run.ts";
import { headline, named } from "../../../shared/text.ts";
import { recordVerdict } from "../../record/verdicts.ts";
import { attemptsOf } from "../attempt-view.ts";
import type { Done, Given } from "./action.ts";

const BLOCKERS_NAMED = 3;

const lineOf = ({ file, line, title }: JudgedFinding) => `${file}:${line} ${headline(title, 300)}`;

const briefly = (finding: JudgedFinding) => headline(lineOf(finding), 110);

/** All that a fixer learns of a review. */
function forFixer({ file, line, title, detail, reproduction, standing, checks }: JudgedFinding) {
  const { tail, ruling } = checks.at(-1)?.handoff ?? {};
  const proof = standing === "reproduced" ? { reproduction, output: tail?.text } : { note: ruling?.note };
  return { file, line, title, detail, standing, ...proof };
}

/** One blocker rejects, whatever its reviewer's own verdict says. */
export function recordReview({ project, run }: Given): Done {
  const review = project.store.read((db) => reviewOf(attemptsOf(db, run.id)));
  if (!review) throw new MusterError("refused", "No findings have been merged, so there is no verdict");
  const blockers = standingBlockers(review);
  const passed = blockers.length === 0;
  const { work, code } = review.gathered;
  const tally = tallyFindings(review);
  // It is all that a list, a wave's row or its carry-over says of the rejection.
  const summary = passed ? tally : `${tally} (${named(blockers.map(briefly), BLOCKERS_NAMED)})`;
  const verdict = { kind: "reviewer", by: run.name, passed, summary, evidence: { run: run.id } } as const;
  return {
    summary: [tally, ...blockers.map(lineOf)].join("\n"),
    data: { verdict: passed ? "approve" : "reject", blockers: blockers.map(forFixer) },
    failure: passed ? undefined : `${rejectionBy(run.name)}: ${summary}`,
    alongside: (writer) => recordVerdict(writer, { work, driver: project.id }, code, verdict),
  };
}

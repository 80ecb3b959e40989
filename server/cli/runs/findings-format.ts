import {
  describeReviewer,
  type JudgedFinding,
  type Review,
  STANDING_WORDS,
  tallyFindings,
  tallyMutations,
} from "../../../shared/agent-review.ts";
import { headline, shortSha, withLineFeeds } from "../../../shared/text.ts";
import { columns } from "../format.ts";

/** So that no line of a model's text can pass for one of Muster's. */
export const indented = (text: string) => withLineFeeds(text).replace(/^/gm, "    ");

function describeFinding({
  number,
  severity,
  standing,
  file,
  line,
  title,
  detail,
  by,
  checks,
}: JudgedFinding) {
  const tried = checks.flatMap(({ handoff, reason }) =>
    handoff?.check ? `$ ${handoff.check.command}${reason ? `\n${reason}` : ""}` : [],
  );
  const kind = [severity, STANDING_WORDS[standing]].filter(Boolean).join(", ");
  return `${number}. ${headline(file, 4096)}:${line} (${kind}; found by ${by.join(", ")})\n${indented([title, detail, ...tried].join("\n"))}`;
}

export function reviewDetails(review: Review) {
  const { verdict, gathered, reviewers, findings, mutations } = review;
  const word = verdict === undefined ? "No verdict yet" : verdict === "approve" ? "Approved" : "Rejected";
  const { base, head, tree } = gathered.code;
  const probes = mutations.map(({ outcome, file, line, change }) => [
    `  ${outcome}`,
    `${headline(file)}:${line}`,
    headline(change),
  ]);
  return [
    [
      `${word}: ${tallyFindings(review).toLowerCase()}${review.isReplaced ? " (in an earlier round)" : ""}`,
      `Base ${shortSha(base)} (${gathered.baseBranch}), head ${shortSha(head)}, files ${shortSha(tree)}`,
      `By ${reviewers.map(describeReviewer).join(", ")}`,
    ].join("\n"),
    ...findings.map(describeFinding),
    mutations.length > 0 &&
      `Mutations, as their reviewer reports them: ${tallyMutations(mutations)}\n${columns(probes)}`,
  ]
    .filter(Boolean)
    .join("\n\n");
}

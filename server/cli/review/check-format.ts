import type { Check } from "../../../shared/check.ts";
import type { Judgement, StandingVerdict } from "../../../shared/check-run.ts";
import { headline, shortSha } from "../../../shared/text.ts";
import { brief, table } from "../format.ts";

const HEAD = ["VERDICT", "KIND", "BY", "BASE", "HEAD", "NOTE"];

const rowOf = ({ kind, by, passed, base, head, summary, whyStale }: StandingVerdict) => [
  whyStale ? "stale" : passed ? "passed" : "failed",
  kind,
  by,
  shortSha(base),
  shortSha(head),
  whyStale ? `It ${passed ? "passed" : "failed"}, but ${whyStale}` : headline(summary),
];

function outputOf({ by, evidence: { tail, agent } }: StandingVerdict) {
  const more =
    tail?.label === "complete" ? "" : `; all of it: muster agent screen ${brief(agent)} --scrollback`;
  return tail?.text ? `--- Output of ${by} (${tail.label}${more})\n${tail.text}` : [];
}

export const checkResults = (verdicts: StandingVerdict[], whenNone: string) =>
  [
    ...verdicts.filter(({ passed }) => !passed).flatMap(outputOf),
    table(HEAD, verdicts.map(rowOf), whenNone),
  ].join("\n\n");

/** Each command is shown whole, since a person confirms it from here. */
export const checkList = (checks: (Check & { source?: string })[]) =>
  checks
    .map(({ name, command, folder, paths, source }) =>
      [
        source ? `${name}  (from ${source})` : name,
        `$ ${command}`,
        ...(folder ? [`in ${folder}`] : []),
        ...(paths?.length ? [`when these change: ${paths.join(", ")}`] : []),
      ]
        .join("\n")
        .replaceAll("\n", "\n    "),
    )
    .join("\n");

export function judgementTable({ verdicts, checks, refusal }: Judgement) {
  const silent = checks
    .filter(({ name }) => !verdicts.some(({ kind, by }) => kind === "check" && by === name))
    .map(({ name, isCalledFor }) => [
      "none",
      "check",
      name,
      "",
      "",
      isCalledFor ? "Not run" : "Not called for",
    ]);
  const list = table(HEAD, [...verdicts.map(rowOf), ...silent], "No verdicts yet.");
  return refusal ? `${list}\n\n${refusal}` : list;
}

import { pullName } from "../../../shared/pull.ts";
import { counted, headline, shortSha } from "../../../shared/text.ts";
import type { Wave } from "../../../shared/wave/wave.ts";
import type { LeftRow, MergedRow } from "../../../shared/wave/wave-carry-over.ts";
import { brief, columns, fields } from "../format.ts";
import { indented } from "../runs/findings-format.ts";

const mergedCells = ({ id, title, commit, pr, isDiffOpened, branch }: MergedRow) => [
  id,
  headline(title, 60),
  [shortSha(commit), pr && pullName(pr)].filter(Boolean).join(" "),
  isDiffOpened ? "" : `diff not opened${branch ? `: muster review diff ${branch}` : ""}`,
];

function leftDetails({ id, title, reason, decision, branch, worktree, pr, run }: LeftRow) {
  const facts = { why: reason, decide: decision, branch, folder: worktree, pr: pr?.url, run: brief(run) };
  return `${id}  ${title}\n${indented(fields(facts))}`;
}

/** Empty for a wave that is not closed. */
export function carryOverDetails({ id, name, next, carryOver }: Wave) {
  if (!carryOver) return "";
  const { merged, left, dropped } = carryOver;
  return [
    `"${name}" is closed: ${merged.length} of ${counted(merged.length + left.length, "row")} merged.`,
    merged.length > 0 && `Merged\n${indented(columns(merged.map(mergedCells)))}`,
    left.length > 0 && `Not merged\n${indented(left.map(leftDetails).join("\n\n"))}`,
    dropped &&
      `Dropped from the plan, with work left on a branch\n${indented(columns(dropped.map(({ id, branch }) => [id, branch])))}`,
    next && `Wave ${brief(next)} has taken up the rest.`,
    !next && left.length > 0 && `To make the next wave from the rest: muster wave next ${brief(id)}`,
  ]
    .filter(Boolean)
    .join("\n\n");
}

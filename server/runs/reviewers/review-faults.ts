import type { Gathered, ReviewReport } from "../../../shared/agent-review.ts";
import { counted } from "../../../shared/text.ts";
import { withSnapshots } from "../../worktrees/git/merging.ts";
import type { TreePlace } from "../../worktrees/git/repository.ts";
import { HIDES_TEXT, hidesText } from "../checks/model-command.ts";

/** Undefined where the tree has no such file. */
async function linesIn(place: TreePlace, tree: string, file: string) {
  // Git would read "./" and "../" from its own folder, and the review screen would find no such path.
  if (/(^|\/)\.{0,2}(\/|$)|\0/.test(file)) return undefined;
  const text = await withSnapshots(place, ["cat-file", "blob", `${tree}:${file}`]).catch(() => undefined);
  // An empty file can be at fault too.
  return text === undefined ? undefined : text.replace(/\n$/, "").split("\n").length;
}

/** What a schema cannot tell of a review, in words that its author can act on. Undefined if all is well. */
export async function reviewFaults(place: TreePlace, { code, from }: Gathered, report: ReviewReport) {
  const { verdict, findings, mutations = [] } = report;
  const lengths = new Map<string, number | undefined>();
  const faults: string[] = [];
  for (const [list, entries] of Object.entries({ findings, mutations })) {
    for (const [at, { file, line }] of entries.entries()) {
      // A file that the change deletes has the lines that it had.
      if (!lengths.has(file))
        lengths.set(file, (await linesIn(place, code.tree, file)) ?? (await linesIn(place, from, file)));
      const length = lengths.get(file);
      const where = `data/${list}/${at}`;
      if (length === undefined)
        faults.push(
          `${where}: there is no file ${JSON.stringify(file)}; write its path from the top of the repository`,
        );
      else if (line > length)
        faults.push(`${where}: ${file} has ${counted(length, "line")}, and no line ${line}`);
    }
  }
  for (const [at, { reproduction }] of findings.entries())
    if (reproduction && hidesText(reproduction.command)) faults.push(`data/findings/${at}: ${HIDES_TEXT}`);
  if (verdict === "reject" && !findings.some(({ severity }) => severity === "blocker"))
    faults.push("data: a rejection needs a blocker, with its file and line");
  return faults.join("; ") || undefined;
}

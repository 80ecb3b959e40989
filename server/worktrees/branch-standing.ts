import { statSync } from "node:fs";
import { join } from "node:path";
import { baseCommit, contains, forkPoint, ORIGIN, refOf, treeOfCommit } from "./git/branches.ts";
import { commitOf, git } from "./git/git.ts";
import { mergedTree } from "./git/merging.ts";
import { requireCheckout, type TreePlace } from "./git/repository.ts";
import type { WorktreeRow } from "./queries.ts";
import { registrationOf } from "./registration.ts";
import { topOf } from "./worktrees.ts";

/** How a worktree's branch stands to its base. With nothing `unmerged` and not `isMerged`, nothing was committed there. */
export type Standing = { head: string | null; base: string | null; unmerged: number; isMerged: boolean };

// The entries of a reflog that make a commit. The others move to one that was made elsewhere.
const MAKES_COMMIT =
  /^(commit|revert|am)\b|^cherry-pick: (?!fast-forward$)|^(rebase|pull)\b[^:]*\((pick|reword|edit|squash|fixup|continue)\)/;

// Without a reflog nothing is known, and the tree stays.
const reflogOf = (run: (args: string[]) => Promise<string>, ref: string) =>
  run(["log", "--walk-reflogs", "--no-show-signature", "--format=%H %gs", ref, "--"]).catch(() => "");

/** A branch that was only brought up to date is contained in its base too, and that is no merge. */
async function hasOwnCommit(place: TreePlace, row: WorktreeRow, head: string) {
  if (!row.branch || !row.base || row.base === head) return false;
  const gitIn = (folder: string) => (args: string[]) => git(folder, args);
  const there =
    row.kind === "adopted" ? gitIn(row.path) : (await registrationOf(place, topOf(place, row))).git;
  // The tree's has the steps of a rebase, and the branch's outlasts the tree.
  const reflogs = await Promise.all([
    reflogOf(there, "HEAD"),
    reflogOf(gitIn(place.root), refOf(row.branch)),
  ]);
  const made = reflogs
    .join("")
    .split("\n")
    .filter((line) => MAKES_COMMIT.test(line.slice(head.length + 1)));
  const since = new Set(
    (await git(place.root, ["rev-list", head, `^${row.base}`, "--"])).split("\n").filter(Boolean),
  );
  return made.some((line) => since.has(line.slice(0, head.length)));
}

/** As after a squash or a rebase: the branch changes something, and merging it would change nothing. */
async function isAbsorbed(place: TreePlace, base: string, head: string) {
  const fork = await forkPoint(place.root, base, head);
  if (!fork) return false;
  const [tree = "", ofBase, ofFork] = await Promise.all(
    [head, base, fork].map((id) => treeOfCommit(place.root, id)),
  );
  if (tree === ofFork || ofBase === ofFork) return false;
  const merged = await mergedTree(place, { base, head, tree });
  return merged.conflicts.length === 0 && merged.tree === ofBase;
}

export const isInBase = async (place: TreePlace, base: string, head: string) =>
  (await contains(place.root, base, head)) || isAbsorbed(place, base, head);

/** The first commit of the base's own line that holds `head`. After a squash or a rebase only its tip is known. */
export async function landingCommit(root: string, base: string, head: string) {
  const list = async (...options: string[]) =>
    (await git(root, ["rev-list", "--reverse", ...options, `${head}..${base}`, "--"]))
      .split("\n")
      .filter(Boolean);
  const [line, holding] = await Promise.all([list("--first-parent"), list("--ancestry-path")]);
  const isOnLine = line[0] !== undefined && (await commitOf(root, `${line[0]}^1`)) === head;
  const holders = new Set(holding);
  return isOnLine ? head : (line.find((commit) => holders.has(commit)) ?? base);
}

/** `landed` is the head that is known to have been merged. */
export async function standingOf(
  place: TreePlace,
  row: WorktreeRow,
  { baseBranch, landed }: { baseBranch: string; landed?: string },
): Promise<Standing> {
  const { root } = place;
  const [head, base] = await Promise.all([
    row.branch ? commitOf(root, refOf(row.branch)) : null,
    // A base that has been deleted has merged nothing.
    baseCommit(root, baseBranch).catch(() => null),
  ]);
  if (!head || head === landed) return { head, base, unmerged: 0, isMerged: head !== null };
  const elsewhere = [base ?? row.base, landed].flatMap((id) => (id ? `^${id}` : []));
  const ahead = Number(
    await git(root, ["rev-list", "--count", "--ignore-missing", head, ...elsewhere, "--"]),
  );
  const isHeld = base !== null && (ahead === 0 || (await isAbsorbed(place, base, head)));
  return {
    head,
    base,
    unmerged: isHeld ? 0 : ahead,
    isMerged: isHeld && (await hasOwnCommit(place, row, head)),
  };
}

/** Differs once one of the branches may have moved. It starts no process. */
export async function refsStamp({ root }: TreePlace, branches: string[]) {
  const { common } = await requireCheckout(root);
  const loose = branches.flatMap((branch) => [refOf(branch), `${ORIGIN}${branch}`]);
  return ["packed-refs", "reftable/tables.list", "logs/HEAD", ...loose]
    .map((name) => {
      try {
        return statSync(join(common, name), { throwIfNoEntry: false })?.ctimeMs;
      } catch {
        // A branch of a shorter name is in the way, so this one has no file.
        return undefined;
      }
    })
    .join();
}

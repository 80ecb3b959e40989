import { MusterError } from "../../../shared/error.ts";
import { type ChangedFile, type DiffFile, type DiffQuery, MAX_DIFF_MB } from "../../../shared/review.ts";
import type { Code } from "../../../shared/work.ts";
import { type Raw, readable, splitZ } from "../../worktrees/git/git.ts";
import { withSnapshots } from "../../worktrees/git/merging.ts";
import type { TreePlace } from "../../worktrees/git/repository.ts";
import { changedFiles, DIFF_TREE, nameOf, startOfDiff } from "./changed-files.ts";

const MAX_DIFF_BYTES = MAX_DIFF_MB * 2 ** 20;
// Both versions of the largest file that is shown, with a sign before each line.
const MAX_ONE_FILE_BYTES = 48 * 2 ** 20;

async function patchOf(place: TreePlace, code: Code, options: string[], paths: string[], maxBytes: number) {
  const range = [
    await startOfDiff(place, code),
    code.tree,
    "--",
    ...paths.map((path) => `:(literal)${path}`),
  ];
  const args = [...DIFF_TREE, "--patch", ...options, ...range];
  const patch = await withSnapshots(place, args, { maxBytes: maxBytes + 1 });
  return { patch, isCut: patch.length > maxBytes };
}

/** The diff as git prints it: whole, or not at all. */
export async function wholePatch(place: TreePlace, code: Code, paths: string[]) {
  const { patch, isCut } = await patchOf(place, code, [], paths, MAX_DIFF_BYTES);
  if (!isCut) return readable(patch);
  throw new MusterError(
    "refused",
    `The diff is over the limit of ${MAX_DIFF_MB} MB. Name some of its files.`,
  );
}

/** By the ids of the two versions, which spares reading git's quoted names. A side that is absent is "". */
function hunksByVersions(patch: Raw, isCut: boolean) {
  const parts = `\n${patch}`.split(/\n(?=diff --git )/).slice(1, isCut ? -1 : undefined);
  const hunks = new Map<string, string>();
  for (const part of parts) {
    const start = part.indexOf("\n@@ ");
    const ids = /\nindex (\w+)\.\.(\w+)/.exec(part)?.slice(1) ?? [];
    const key = ids.map((id) => id.replace(/^0+$/, "")).join();
    if (start >= 0) hunks.set(key, readable(part.slice(start + 1)).replace(/\n$/, ""));
  }
  return hunks;
}

function hunksOf({ old, new: now, added }: ChangedFile, all: Map<string, string>) {
  const [before, after] = [old?.id ?? "", now?.id ?? ""];
  const changesType = old && now && old.mode.slice(0, 2) !== now.mode.slice(0, 2);
  if (!changesType) return all.get(`${before},${after}`);
  // Git shows a file that became a link, or the like, as one that is removed and one that is added.
  const [removal, addition] = [all.get(`${before},`), all.get(`,${after}`)];
  if (addition === undefined && added > 0) return undefined;
  return [removal, addition].filter(Boolean).join("\n") || undefined;
}

/** Every changed file with its hunks. Those that come after the limit are named, and have none. */
export async function shownDiff(place: TreePlace, { file, space, ...code }: DiffQuery): Promise<DiffFile[]> {
  const isWanted = ({ path }: ChangedFile) => file === undefined || path === file;
  const listing = changedFiles(place, code).then((files) => files.filter(isWanted));
  const paths = file === undefined ? [] : [file, ...(await listing).flatMap(({ from }) => from ?? [])];
  const options = ["--full-index", ...(space === "hidden" ? ["--ignore-all-space"] : [])];
  const [files, { patch, isCut }, uncommitted] = await Promise.all([
    listing,
    patchOf(place, code, options, paths, file === undefined ? MAX_DIFF_BYTES : MAX_ONE_FILE_BYTES),
    withSnapshots(place, ["diff-tree", "-r", "-z", "--name-only", code.head, code.tree]),
  ]);
  const hunks = hunksByVersions(patch, isCut);
  const uncommittedPaths = new Set(splitZ(uncommitted).map(nameOf));
  return files.map((changed) => ({
    ...changed,
    isUncommitted: uncommittedPaths.has(changed.path),
    hunks: hunksOf(changed, hunks) ?? (isCut && changed.added + changed.removed > 0 ? null : ""),
  }));
}

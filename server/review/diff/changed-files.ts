import { isUtf8 } from "node:buffer";
import { MusterError } from "../../../shared/error.ts";
import { type ChangedFile, MAX_DIFF_FILES, MAX_SHOWN_FILE_MB, type Version } from "../../../shared/review.ts";
import { headline } from "../../../shared/text.ts";
import type { Code } from "../../../shared/work.ts";
import { forkPoint } from "../../worktrees/git/branches.ts";
import { bytesOf, type Raw, readable, splitZ } from "../../worktrees/git/git.ts";
import { withSnapshots } from "../../worktrees/git/merging.ts";
import type { TreePlace } from "../../worktrees/git/repository.ts";
import { remembered } from "../../worktrees/remembered.ts";

const MAX_SHOWN_BYTES = MAX_SHOWN_FILE_MB * 2 ** 20;
const SUBMODULE = "160000";
const SYMLINK = "120000";
const STATUSES: Record<string, ChangedFile["status"]> = { A: "added", D: "deleted", R: "renamed" };

export const DIFF_TREE = [
  // Git takes a larger file for binary, and so does not compare its lines.
  "-c",
  `core.bigFileThreshold=${MAX_SHOWN_BYTES}`,
  "-c",
  "diff.suppressBlankEmpty=false",
  // The search for renames that were also edited takes the square of the number of files.
  "diff-tree",
  "-r",
  "-M",
  "-l400",
  "--ignore-submodules=none",
];

/** Bytes that are not UTF-8 are spelled out, so that two such names stay apart. */
export const nameOf = (raw: Raw) =>
  isUtf8(bytesOf(raw))
    ? readable(raw)
    : raw.replace(/[\x80-\xff]/g, (byte) => `\\x${byte.charCodeAt(0).toString(16)}`);

export async function startOfDiff({ root }: TreePlace, { base, head }: Code) {
  const commit = await forkPoint(root, base, head);
  if (commit) return commit;
  throw new MusterError("refused", "This work and its base have no commit in common. Choose another base.");
}

/** By id. What is not in the repository, such as a submodule's commit, is left out. */
async function sizesOf(place: TreePlace, ids: string[]) {
  const input = ids.map((id) => `${id}\n`).join("");
  const listing = await withSnapshots(place, ["cat-file", "--batch-check", "--buffer"], { input });
  return new Map([...listing.matchAll(/^(\w+) blob (\d+)$/gm)].map(([, id, size]) => [id, Number(size)]));
}

/** With a path, `id` is the tree that holds the file. */
export async function readBlob(place: TreePlace, id: string, path?: string) {
  const name = path === undefined ? id : `${id}:${path}`;
  const bytes = await withSnapshots(place, ["cat-file", "blob", name], {
    maxBytes: MAX_SHOWN_BYTES + 1,
  }).catch((cause) => {
    throw new MusterError("not-found", `There is no file "${headline(path ?? id)}" in this code.`, { cause });
  });
  if (bytes.length <= MAX_SHOWN_BYTES) return bytesOf(bytes);
  throw new MusterError(
    "refused",
    `The file is over the limit of ${MAX_SHOWN_FILE_MB} MB. Open it in an editor.`,
  );
}

function kindOf(versions: Version[], isBinary: boolean): ChangedFile["kind"] {
  if (versions.some(({ bytes }) => bytes > MAX_SHOWN_BYTES)) return "large";
  if (isBinary) return "binary";
  const mode = versions.at(-1)?.mode;
  if (mode === SUBMODULE) return "submodule";
  return mode === SYMLINK ? "symlink" : "text";
}

async function listChanges(place: TreePlace, code: Code): Promise<ChangedFile[]> {
  const args = [...DIFF_TREE, "-z", "--raw", "--numstat", await startOfDiff(place, code), code.tree];
  const fields = splitZ(await withSnapshots(place, args)).reverse();
  const next = () => fields.pop() ?? "";
  const entries = [];
  while (fields.at(-1)?.startsWith(":")) {
    const [oldMode = "", newMode = "", oldId = "", newId = "", letters = ""] = next().slice(1).split(" ");
    const status = STATUSES[letters.charAt(0)] ?? "modified";
    const from = status === "renamed" ? nameOf(next()) : undefined;
    entries.push({ oldMode, newMode, oldId, newId, status, from, path: nameOf(next()) });
  }
  if (entries.length > MAX_DIFF_FILES) {
    throw new MusterError(
      "refused",
      `This diff has ${entries.length} files, over the limit of ${MAX_DIFF_FILES}. Choose a nearer base, or list generated folders in .gitignore.`,
    );
  }
  const sizes = await sizesOf(
    place,
    entries.flatMap(({ oldId, newId }) => [oldId, newId]),
  );
  const version = (id: string, mode: string) =>
    Number(mode) === 0 ? undefined : { id, mode, bytes: sizes.get(id) ?? 0 };
  // The counts follow in the same order, and a rename's with both of its names.
  return entries.map(({ oldMode, newMode, oldId, newId, ...names }) => {
    const [added, removed] = next().split("\t");
    if (names.from !== undefined) fields.length -= 2;
    const versions = { old: version(oldId, oldMode), new: version(newId, newMode) };
    const kind = kindOf(
      Object.values(versions).filter((one) => one !== undefined),
      added === "-",
    );
    return { ...names, ...versions, kind, added: Number(added) || 0, removed: Number(removed) || 0 };
  });
}

const lists = remembered<ChangedFile[]>(8);

/** What the work has changed since it left its base, uncommitted and untracked files included. */
export const changedFiles = (place: TreePlace, code: Code) =>
  lists([place.id, code.base, code.head, code.tree].join(), () => listChanges(place, code));

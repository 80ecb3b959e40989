import { readdirSync } from "node:fs";
import { git, joinZ, pathIn, type Raw, readable, SUBMODULE, splitZ } from "../git/git.ts";
import { entryAt, type Files } from "./private-index.ts";

/** One path's change between two trees. The path leads from the top of the checkout, and `entry` is its new mode and id. */
export type Edit = { path: Raw; entry: string; isNew: boolean; isGone: boolean; isRepository: boolean };

export async function editsBetween(files: Files, from: string, to: string): Promise<Edit[]> {
  if (from === to) return [];
  const raw = await files.git(["diff-tree", "-r", "-z", "--no-renames", from, to, "--"]);
  return Array.from(raw.matchAll(/:(\d+) (\d+) \w+ (\w+) (\w)\0([^\0]*)\0/g), (found) => {
    const [, oldMode, mode, id, letter, path = ""] = found;
    const isRepository = oldMode === SUBMODULE || mode === SUBMODULE;
    return { path, entry: `${mode} ${id}`, isNew: letter === "A", isGone: letter === "D", isRepository };
  });
}

/** The edits that would destroy something that no snapshot holds, such as an ignored file. Git itself would go ahead. */
export function blockedEdits({ checkout: { top } }: Files, edits: Edit[]) {
  const gone = new Set(edits.filter((edit) => edit.isGone && !edit.isRepository).map(({ path }) => path));
  const holdsMore = (path: Raw): boolean => {
    const found = entryAt(top, path);
    if (!found?.isDirectory()) return found !== undefined && !gone.has(path);
    return readdirSync(pathIn(top, path), "latin1").some((name) => holdsMore(`${path}/${name}`));
  };
  const isFree = (path: Raw) => {
    for (const { index } of path.matchAll(/\//g)) {
      const parent = path.slice(0, index);
      if (!entryAt(top, parent)?.isDirectory()) return !holdsMore(parent);
    }
    return !holdsMore(path);
  };
  return edits.filter(({ path, isNew }) => isNew && !isFree(path));
}

/** Git checks every file before it writes any, and fails if one has changed since it was read. */
export async function writeEdits(files: Files, edits: Edit[]): Promise<Files> {
  if (edits.length === 0) return files;
  const index = files.spareIndex();
  await files.git(["read-tree", files.tree], { index });
  const input = joinZ(edits.map(({ entry, path }) => `${entry}\t${path}`));
  await files.git(["update-index", "-z", "--index-info"], { index, input });
  const tree = (await files.git(["write-tree"], { index })).trim();
  await files.git(["read-tree", "-m", "-u", files.tree, tree]);
  return { ...files, tree };
}

/** As a person knows it: from the folder, not from the top of its checkout. */
export const nameOf = ({ checkout }: Files, path: Raw) => readable(path).slice(checkout.prefix.length);

/** Those of the paths that the rules in the folder now ignore, and that the user's index does not track. */
export async function ignoredAmong({ checkout: { top } }: Files, paths: Raw[]) {
  if (paths.length === 0) return new Set<Raw>();
  // With "./", a name that begins with a colon is not read as magic.
  const input = joinZ(paths.map((path) => `./${path}`));
  const found = await git(top, ["check-ignore", "-z", "--stdin"], { input, mayDecline: true });
  return new Set(splitZ(found).map((path) => path.slice(2)));
}

import { groupBy } from "../../../shared/collections.ts";

export type TreeRow = { path: string; name: string; depth: number; isFolder: boolean };

const sortKey = (path: string) =>
  path.replace(/[^/]+(\/)?/g, (part, slash) => (slash ? "\x01" : "\x02") + part);

/** Folders before files at each level. The diff has this order too. */
export const inTreeOrder = (paths: string[]) =>
  paths
    .map((path) => ({ path, key: sortKey(path) }))
    .sort((one, other) => (one.key < other.key ? -1 : 1))
    .map(({ path }) => path);

const nextPart = (path: string, from: string) => /^[^/]*\/?/.exec(path.slice(from.length))?.[0] ?? "";

/** A folder that holds nothing but another shares its row. A folder's path ends with a slash. */
export function treeRows(paths: string[], closed: ReadonlySet<string>, prefix = "", depth = 0): TreeRow[] {
  return [...groupBy(paths, (path) => nextPart(path, prefix))].flatMap(([part, inside]) => {
    let path = prefix + part;
    if (!part.endsWith("/")) return { path, name: part, depth, isFolder: false };
    for (;;) {
      const deeper = path + nextPart(inside[0] ?? "", path);
      if (!deeper.endsWith("/") || !inside.every((one) => one.startsWith(deeper))) break;
      path = deeper;
    }
    const row = { path, name: path.slice(prefix.length, -1), depth, isFolder: true };
    return closed.has(path) ? row : [row, ...treeRows(inside, closed, path, depth + 1)];
  });
}

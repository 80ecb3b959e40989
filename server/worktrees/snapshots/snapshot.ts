import type { FileChange, Snapshot } from "../../../shared/worktree.ts";
import { commitOf, readable, splitZ } from "../git/git.ts";
import {
  type Checkout,
  findCheckout,
  privateGit,
  requireCheckout,
  type TreePlace,
} from "../git/repository.ts";
import { withFiles } from "./private-index.ts";

export async function readFolder(place: TreePlace, checkout: Checkout) {
  const [files, head] = await Promise.all([
    withFiles(place, checkout, async ({ tree, hasSkipped }) => ({ tree, hasSkipped })),
    commitOf(checkout.folder),
  ]);
  return { ...files, head };
}

/** The folder's files, uncommitted and untracked ones included and ignored ones not. Null without git. */
export async function snapshot(place: TreePlace, folder: string): Promise<Snapshot | null> {
  const checkout = await findCheckout(folder);
  if (!checkout) return null;
  const { head, tree } = await readFolder(place, checkout);
  return { head, tree };
}

async function compare(place: TreePlace, from: string, to: string, format: string[], maxBytes?: number) {
  if (from === to) return "";
  // The search for renames that were also edited takes the square of the number of files.
  const args = [
    "diff-tree",
    "-r",
    "--relative",
    "-M",
    "-l200",
    ...format,
    "--end-of-options",
    from,
    to,
    "--",
  ];
  return privateGit(place, await requireCheckout(place.root), args, { borrows: true, maxBytes });
}

const STATUSES: Record<string, FileChange["status"]> = { A: "added", D: "deleted" };

/** `from` and `to` are each a snapshot's tree or a commit. Paths are relative to the project. */
export async function changesBetween(place: TreePlace, from: string, to: string) {
  const fields = splitZ(readable(await compare(place, from, to, ["-z", "--name-status"]))).reverse();
  const next = () => fields.pop() ?? "";
  const changes: FileChange[] = [];
  while (fields.length > 0) {
    const [letter, path] = [next(), next()];
    changes.push(
      letter.startsWith("R")
        ? { path: next(), status: "renamed", from: path }
        : { path, status: STATUSES[letter] ?? "modified" },
    );
  }
  return changes;
}

/** A diff that is too long ends with its last whole line. */
export async function diffBetween(place: TreePlace, from: string, to: string, maxBytes: number) {
  const diff = await compare(place, from, to, ["--patch"], maxBytes + 1);
  const isCut = diff.length > maxBytes;
  return { diff: readable(isCut ? diff.slice(0, diff.lastIndexOf("\n", maxBytes - 1) + 1) : diff), isCut };
}

/** Every path that differs. A rename gives both of its names. */
export const filesBetween = async (place: TreePlace, from: string, to: string) =>
  (await changesBetween(place, from, to)).flatMap((change) =>
    change.from ? [change.from, change.path] : change.path,
  );

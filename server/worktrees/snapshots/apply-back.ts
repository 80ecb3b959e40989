import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { writeFileSync } from "atomically";
import { MusterError } from "../../../shared/error.ts";
import type { Snapshot } from "../../../shared/worktree.ts";
import { readable, splitZ } from "../git/git.ts";
import { AS_MUSTER } from "../git/merging.ts";
import { requireCheckout, snapshotFolder, type TreePlace } from "../git/repository.ts";
import { blockedEdits, type Edit, editsBetween, nameOf, writeEdits } from "./edits.ts";
import { type Files, keyOf, withFiles } from "./private-index.ts";

export type Part = { name: string; from: Snapshot; to: Snapshot };

const TRIES = 3;

/** Git merges commits, not trees, so each tree gets one that only the private object folder knows. */
async function mergeTrees({ git, checkout }: Files, ours: string, { from, to }: Part) {
  if (from.tree === to.tree || ours === to.tree) return { tree: ours, conflicts: [] };
  if (ours === from.tree) return { tree: to.tree, conflicts: [] };
  const commit = async (...args: string[]) =>
    (await git(["commit-tree", "--no-gpg-sign", "-m", "Snapshot", ...args], { env: AS_MUSTER })).trim();
  const base = await commit(from.tree);
  const sides = await Promise.all([ours, to.tree].map((tree) => commit("-p", base, tree)));
  const merge = ["-c", "merge.directoryRenames=false", "merge-tree", "--write-tree", "-z", "--name-only"];
  const said = await git([...merge, "--no-messages", ...sides], { mayDecline: true }).catch(async (error) => {
    const [major = 0, minor = 0] = (await git(["version"])).match(/\d+/g)?.map(Number) ?? [];
    if (major > 2 || minor >= 38) throw error;
    throw new MusterError(
      "unavailable",
      "Merging the work of parallel steps needs git 2.38 or newer. Update git.",
    );
  });
  const [tree, ...paths] = splitZ(readable(said));
  if (!tree) throw new MusterError("unavailable", `Git could not merge the changes into ${checkout.folder}.`);
  // Where a file meets a folder, git names the file after its side.
  return { tree, conflicts: paths.map((path) => path.replace(/~[0-9a-f]{40,}$/, "")) };
}

async function mergeAll(files: Files, parts: Part[]) {
  let { tree } = files;
  const conflicts: string[] = [];
  for (const part of parts) {
    const merged = await mergeTrees(files, tree, part);
    tree = merged.tree;
    conflicts.push(...merged.conflicts);
  }
  return { tree, conflicts };
}

/** What an earlier call set out to write, and which of the changes since then are its own. */
async function progressOf(files: Files, note: string) {
  if (!existsSync(note)) return undefined;
  const [before = "", tree = ""] = readFileSync(note, "utf8").split(" ");
  const words = ({ entry, path }: Edit) => `${entry} ${path}`;
  const planned = new Set((await editsBetween(files, before, tree)).map(words));
  const happened = await editsBetween(files, before, files.tree);
  const written = happened.filter((edit) => planned.has(words(edit)));
  return { before, tree, written, isAlone: written.length === happened.length };
}

/** After a write that failed half way, as in a folder that is read-only. */
async function takeBack(files: Files, note: string) {
  const progress = await progressOf(files, note);
  if (!progress) return;
  const paths = new Set(progress.written.map(({ path }) => path));
  const back = await editsBetween(files, files.tree, progress.before);
  await writeEdits(
    files,
    back.filter(({ path }) => paths.has(path)),
  );
}

/** Merges the parts' changes into the folder's files: all of them, or none if a path conflicts. Safe to repeat. */
export async function applyBack(place: TreePlace, folder: string, parts: Part[]) {
  const checkout = await requireCheckout(folder);
  const note = join(snapshotFolder(place, "merges"), keyOf([folder, parts]));

  async function apply(files: Files): Promise<{ conflicts: string[] }> {
    // Merging twice can repeat a line, so an earlier plan holds unless something else has happened since.
    const earlier = await progressOf(files, note);
    const merged = earlier?.isAlone ? { tree: earlier.tree, conflicts: [] } : await mergeAll(files, parts);
    const edits = await editsBetween(files, files.tree, merged.tree);
    // A snapshot holds only the commit of a nested repository, so its files cannot be brought over.
    const refused = [...blockedEdits(files, edits), ...edits.filter(({ isRepository }) => isRepository)];
    const conflicts = [...new Set([...merged.conflicts, ...refused.map(({ path }) => nameOf(files, path))])];
    if (conflicts.length > 0) return { conflicts: conflicts.sort() };
    if (!earlier?.isAlone) writeFileSync(note, `${files.tree} ${merged.tree}`, { fsync: false });
    await writeEdits(files, edits);
    return { conflicts };
  }

  for (let tries = 1; ; tries++) {
    try {
      return await withFiles(place, checkout, apply);
    } catch (error) {
      // A file was edited between the reading and the writing, and the next merge takes that in.
      if (tries < TRIES) continue;
      await withFiles(place, checkout, (files) => takeBack(files, note)).catch(() => {});
      throw error;
    }
  }
}

import { copyFileSync, existsSync, mkdirSync, readdirSync, readlinkSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Snapshot } from "../../../shared/worktree.ts";
import { PRIVATE_FOLDER } from "../../store/home.ts";
import { pathIn } from "../git/git.ts";
import { requireCheckout, type TreePlace } from "../git/repository.ts";
import { blockedEdits, type Edit, editsBetween, ignoredAmong, writeEdits } from "./edits.ts";
import { entryAt, type Files, keyOf, withFiles } from "./private-index.ts";

const isIgnoreFile = ({ path }: Edit) => /(^|\/)\.gitignore$/.test(path);

/** As plain files, so that getting one back takes no tool. */
function saveCopies({ checkout: { top, prefix } }: Files, edits: Edit[], folder: string) {
  for (const { path } of edits.filter(({ isNew }) => !isNew)) {
    const name = path.slice(Buffer.byteLength(prefix));
    const [from, to] = [pathIn(top, path), pathIn(folder, name)];
    mkdirSync(pathIn(folder, dirname(name)), { recursive: true, mode: PRIVATE_FOLDER });
    if (entryAt(top, path)?.isSymbolicLink()) symlinkSync(readlinkSync(from, "buffer"), to);
    else copyFileSync(from, to);
  }
}

function writeUnblocked(files: Files, edits: Edit[]) {
  const blocked = new Set(blockedEdits(files, edits));
  return writeEdits(
    files,
    edits.filter((edit) => !blocked.has(edit)),
  );
}

/** Puts the folder's files back as they were. HEAD, the index, ignored files and nested repositories stay as they are. */
export async function restoreFiles(place: TreePlace, folder: string, to: Snapshot) {
  const saves = join(place.home, "replaced", keyOf([folder, to.tree]));
  await withFiles(place, await requireCheckout(folder), async (now) => {
    const edits = (await editsBetween(now, now.tree, to.tree)).filter(({ isRepository }) => !isRepository);
    saveCopies(now, edits, join(saves, new Date().toISOString().replaceAll(":", "-")));
    // The rules go back first: a file that they ignored then is missing from the snapshot, but may well have been there.
    const files = await writeUnblocked(now, edits.filter(isIgnoreFile));
    const rest = edits.filter((edit) => !isIgnoreFile(edit));
    const ignored = await ignoredAmong(
      files,
      rest.filter(({ isGone }) => isGone).map(({ path }) => path),
    );
    await writeUnblocked(
      files,
      rest.filter(({ path }) => !ignored.has(path)),
    );
  });
  // An earlier call, cut short by a crash, may have saved some or all of them.
  const [only, ...more] = existsSync(saves) ? readdirSync(saves) : [];
  if (!only) return { savedAs: "No file was replaced." };
  return { savedAs: `Copies of the replaced files are in ${more.length ? saves : join(saves, only)}` };
}

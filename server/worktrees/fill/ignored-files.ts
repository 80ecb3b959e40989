import { constants } from "node:fs";
import { copyFile, link, lstat, mkdir, readdir, readlink, realpath, symlink } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { git, readable, splitZ } from "../git/git.ts";
import type { TreePlace } from "../git/repository.ts";
import { pathspecs } from "../snapshots/private-index.ts";

/** Installed packages. Their tools replace a file and do not write into it, so a hard link is as good as a copy. */
const DEPENDENCIES = new Set(["node_modules", "vendor", ".venv", "venv"]);
const CACHES = new Set([".cache", ".vite", ".vite-temp", ".tmp", "__pycache__"]);
const MAX_COPIED_BYTES = 1_000_000;

const copy = (from: string, to: string) =>
  copyFile(from, to, constants.COPYFILE_FICLONE | constants.COPYFILE_EXCL);

async function linkFolder(from: string, to: string) {
  await mkdir(to, { recursive: true });
  const entries = await readdir(from, { withFileTypes: true });
  await Promise.allSettled(
    entries.map(async (entry) => {
      const [source, target] = [join(from, entry.name), join(to, entry.name)];
      if (entry.isDirectory()) return CACHES.has(entry.name) ? undefined : linkFolder(source, target);
      if (entry.isSymbolicLink()) return symlink(await readlink(source), target);
      if (!entry.isFile()) return;
      // A package manager's own notes, such as .package-lock.json, are rewritten in place.
      return entry.name.startsWith(".")
        ? copy(source, target)
        : link(source, target).catch(() => copy(source, target));
    }),
  );
}

async function bring(from: string, to: string) {
  const found = await lstat(from);
  if (found.isDirectory()) return DEPENDENCIES.has(basename(from)) ? linkFolder(from, to) : undefined;
  await mkdir(dirname(to), { recursive: true });
  if (found.isSymbolicLink() && DEPENDENCIES.has(basename(from))) await symlink(await realpath(from), to);
  else if (found.isFile() && found.size <= MAX_COPIED_BYTES) await copy(from, to);
}

/** Gives a step's tree the ignored things that a check needs: installed packages, and small files such as `.env`. */
export async function bringIgnored(place: TreePlace, source: string, target: string) {
  const list = ["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"];
  const paths = splitZ(readable(await git(source, [...list, ...pathspecs(place, source)])));
  // One that cannot be read, or has gone since, is no reason to refuse the step.
  await Promise.allSettled(
    paths.map((path) => path.replace(/\/$/, "")).map((path) => bring(join(source, path), join(target, path))),
  );
}

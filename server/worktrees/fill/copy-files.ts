import { existsSync, realpathSync } from "node:fs";
import { mkdir, readFile, stat, writeFile } from "node:fs/promises";
import { dirname, join, posix } from "node:path";
import picomatch from "picomatch";
import { glob } from "tinyglobby";
import { codeOf, messageOf } from "../../../shared/error.ts";
import { MAX_FILE_BYTES } from "../../../shared/limits.ts";
import { named } from "../../../shared/text.ts";
import { USUAL_COPIES } from "../../../shared/worktree-config.ts";
import { sha256 } from "../../store/digest.ts";
import { git, joinZ, rawOf, readable, splitZ } from "../git/git.ts";
import { isInside, type TreePlace } from "../git/repository.ts";
import { entryAt, pathspecs } from "../snapshots/private-index.ts";

const MAX_FILES = 1000;
const NAMES_SHOWN = 3;
const NEVER = ["**/node_modules/**", "**/.git", "**/.git/**", ".muster/**"];

const isOutside = (pattern: string) => pattern.startsWith("/") || pattern.split("/").includes("..");

/** A folder's name stands for all that is in it. */
const matcherOf = (patterns: string[]) =>
  picomatch(
    [...patterns, ...patterns.filter((one) => !picomatch.scan(one).isGlob).map((one) => `${one}/**`)],
    {
      dot: true,
    },
  );

/** Git does not look into an ignored folder, which keeps `**` out of build output and out of other worktrees. */
async function untrackedFiles(place: TreePlace) {
  const list = async (...flags: string[]) =>
    splitZ(
      readable(
        await git(place.root, [
          "ls-files",
          "-z",
          "--others",
          "--exclude-standard",
          ...flags,
          ...pathspecs(place, place.root),
        ]),
      ),
    );
  const found = await Promise.all([list(), list("--ignored", "--directory")]);
  return found.flat().filter((path) => !path.endsWith("/"));
}

/** What a pattern finds by naming a file or folder, ignored or not. */
async function namedBy(root: string, pattern: string) {
  const { base, isGlob } = picomatch.scan(pattern);
  const entry = base ? entryAt(root, rawOf(base)) : undefined;
  if (!entry) return [];
  if (!isGlob && !entry.isDirectory()) return [pattern];
  return glob(pattern, { cwd: root, dot: true, followSymbolicLinks: false, ignore: NEVER });
}

async function ignoredAmong(folder: string, paths: string[]) {
  const input = joinZ(paths.map((path) => `./${rawOf(path)}`));
  // It fails on a path in a submodule, which the tree's own commits cannot hold either.
  const found = await git(folder, ["check-ignore", "-z", "--stdin"], { input, mayDecline: true }).catch(
    () => input,
  );
  return new Set(splitZ(readable(found)).map((path) => path.slice(2)));
}

const nearestFolder = (path: string): string => (existsSync(path) ? path : nearestFolder(dirname(path)));

/** Gives the hash of the copy. */
async function copyFile(root: string, folder: string, path: string) {
  const [from, to] = [realpathSync(join(root, path)), join(folder, path)];
  if (!isInside(root, from) || !isInside(folder, realpathSync(nearestFolder(dirname(to)))))
    throw new Error("a link leads out of the project");
  const found = await stat(from);
  if (!found.isFile()) throw new Error("it is not a file");
  if (found.size > MAX_FILE_BYTES) throw new Error("it is over the limit of 100 MB");
  const bytes = await readFile(from);
  await mkdir(dirname(to), { recursive: true });
  await writeFile(to, bytes, { flag: "wx", mode: found.mode });
  return sha256(bytes);
}

async function filesFor(place: TreePlace, listed: string[], notes: string[]) {
  const tidy = (pattern: string) => posix.normalize(pattern).replace(/\/$/, "");
  const isLeftOut = matcherOf([
    ...NEVER,
    ...listed.flatMap((one) => (one.startsWith("!") ? tidy(one.slice(1)) : [])),
  ]);
  const untracked = await untrackedFiles(place);
  const files = new Map<string, { isAsked: boolean }>();
  for (const pattern of listed.filter((one) => !one.startsWith("!"))) {
    if (isOutside(pattern)) {
      notes.push(`"${pattern}" in worktree.copy is outside the project, so it was not copied.`);
      continue;
    }
    const matches = matcherOf([tidy(pattern)]);
    const found = [
      ...untracked.filter((path) => matches(path)),
      ...(await namedBy(place.root, tidy(pattern))),
    ].filter((path) => !isLeftOut(path));
    const isAsked = !USUAL_COPIES.includes(pattern);
    if (isAsked && found.length === 0)
      notes.push(`"${pattern}" in worktree.copy is missing from the checkout, so it was not copied.`);
    for (const path of found) if (isAsked || !files.has(path)) files.set(path, { isAsked });
  }
  return files;
}

/** Copies the checkout's files that `patterns` name into `folder`, and never over one that the branch has. */
export async function copyListed(place: TreePlace, folder: string, patterns: string[]) {
  const notes: string[] = [];
  const copied = new Map<string, string>();
  const files = await filesFor(place, patterns, notes);
  const lacking = [...files.keys()].filter((path) => !entryAt(folder, rawOf(path)));
  if (lacking.length > MAX_FILES)
    notes.push(
      `worktree.copy names ${lacking.length} files, over the limit of ${MAX_FILES}, so none was copied.`,
    );
  if (lacking.length === 0 || lacking.length > MAX_FILES) return { copied: {}, notes };

  const ignored = await ignoredAmong(folder, lacking);
  // A secret that git does not ignore could end in a commit, so the default patterns leave it.
  for (const path of lacking.filter((one) => ignored.has(one) || files.get(one)?.isAsked)) {
    await copyFile(place.root, folder, path).then(
      (hash) => copied.set(path, hash),
      (error) => notes.push(`${path} was not copied: ${codeOf(error) ?? messageOf(error)}.`),
    );
  }
  const exposed = [...copied.keys()].filter((path) => !ignored.has(path));
  if (exposed.length > 0) {
    notes.push(
      `Git does not ignore the copy of ${named(exposed, NAMES_SHOWN)}, so it can end in a commit. Add it to .gitignore.`,
    );
  }
  return { copied: Object.fromEntries(copied), notes };
}

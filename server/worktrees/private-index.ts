import { createHash, randomUUID } from "node:crypto";
import {
  copyFileSync,
  existsSync,
  lstatSync,
  readdirSync,
  renameSync,
  rmSync,
  statSync,
  utimesSync,
} from "node:fs";
import { join, relative } from "node:path";
import { createTurns } from "../../shared/in-turn.ts";
import { ensurePrivateFolder } from "../store/home.ts";
import { STATE_FILES } from "../store/project-folder.ts";
import { git, joinZ, pathIn, type Raw, splitZ } from "./git.ts";
import {
  type Checkout,
  type PrivateOptions,
  privateGit,
  snapshotFolder,
  type TreePlace,
} from "./repository.ts";

const TRIES = 3;
const LIST_IGNORED = ["ls-files", "-z", "--cached", "--ignored", "--exclude-standard"];

/** A folder's files as they were just read. `git` runs on the index that lists them. */
export type Files = {
  checkout: Checkout;
  tree: string;
  /** The user's index marks some file as absent on purpose, as a sparse checkout does. */
  hasSkipped: boolean;
  git(args: string[], options?: PrivateOptions): Promise<Raw>;
  /** The name for another index, which is cleared away by the next reading. */
  spareIndex(): string;
};

export const keyOf = (value: unknown) =>
  createHash("sha256").update(JSON.stringify(value)).digest("hex").slice(0, 16);

const indexFolder = (place: TreePlace, folder: string) =>
  join(snapshotFolder(place, "indexes"), keyOf(folder));

/** The last reading of each folder, by its index folder. */
const readings = new Map<string, Reading>();

export function forgetIndex(place: TreePlace, folder: string) {
  readings.delete(indexFolder(place, folder));
  rmSync(indexFolder(place, folder), { recursive: true, force: true });
}

/** The folder, less what Muster itself keeps in it. */
export function pathspecs({ home }: TreePlace, folder: string) {
  const toHome = relative(folder, home);
  const state = STATE_FILES.map((name) => `:(exclude).muster/${name}`);
  return ["--", ".", ...state, ...(`${toHome}/`.startsWith("../") ? [] : [`:(exclude,literal)${toHome}`])];
}

/** Begins with the user's entries, for their modes and submodules, but with none of their flags or times. */
async function seed(place: TreePlace, checkout: Checkout, run: Files["git"]) {
  const list = ["ls-files", "-z", "--stage", "-t", "--full-name", ...pathspecs(place, checkout.folder)];
  const entries = splitZ(await git(checkout.folder, list)).map((line) => {
    const [tag, mode, id] = line.split(" ", 3);
    return { tag, mode, id, path: line.slice(line.indexOf("\t") + 1) };
  });
  const input = joinZ(entries.map(({ mode, id, path }) => `${mode} ${id}\t${path}`));
  await run(["update-index", "-z", "--index-info"], { input });

  const packs = join(snapshotFolder(place, "objects"), "pack");
  if (readdirSync(ensurePrivateFolder(packs)).some((name) => name.endsWith(".idx"))) return;
  const blobs = entries.filter(({ tag, mode }) => tag !== "S" && mode !== "160000");
  // Only for speed: one pack is far quicker to write than an object for each file.
  await run(["pack-objects", "--quiet", "--window=0", "--non-empty", join(packs, "pack")], {
    input: blobs.map(({ id }) => `${id}\n`).join(""),
    borrows: true,
  }).catch(() => {});
}

export function entryAt(folder: string, path: Raw) {
  try {
    return lstatSync(pathIn(folder, path));
  } catch {
    return undefined;
  }
}

/** A file that the ignore rules match counts only while the user's own index tracks it. */
async function followTracked(folder: string, run: Files["git"], held: Raw, tracked: Raw) {
  const [isHeld, isTracked] = [new Set(splitZ(held)), new Set(splitZ(tracked))];
  const extra = [...isHeld].filter((path) => !isTracked.has(path));
  const lacking = [...isTracked].filter(
    (path) => !isHeld.has(path) && entryAt(folder, path)?.isDirectory() === false,
  );
  if (extra.length) await run(["update-index", "--force-remove", "-z", "--stdin"], { input: joinZ(extra) });
  if (lacking.length)
    await run(["update-index", "--add", "--replace", "-z", "--stdin"], { input: joinZ(lacking) });
}

/** Matching every path against the ignore rules costs as much as all the rest, so a reading notes what it found. */
type Reading = {
  tree: string;
  hasSkipped: boolean;
  paths: string;
  excludes?: number;
  ignored: Raw;
  isSettled: boolean;
};

async function readTree(
  place: TreePlace,
  { folder, common }: Checkout,
  run: Files["git"],
  last?: Reading,
): Promise<Reading> {
  const within = pathspecs(place, folder);
  const listIgnored = [...LIST_IGNORED, ...within];
  const excludes = entryAt(common, "info/exclude")?.mtimeMs;
  async function readTracked() {
    const tagged = await git(folder, ["ls-files", "-z", "-t"]);
    const [paths, hasSkipped] = [keyOf(tagged), `\0${tagged}`.includes("\0S ")];
    return {
      paths,
      hasSkipped,
      ignored: paths === last?.paths ? last.ignored : await git(folder, listIgnored),
    };
  }
  // It declines a file that cannot be read, and a repository inside this one that has no commit.
  const adding = run(["add", "--all", "--verbose", "--ignore-errors", ...within], { mayDecline: true });
  // No git is left running when the other fails.
  const [added, tracked] = await Promise.all([adding, readTracked()]).finally(() => adding);

  const hasNewRules = last !== undefined && (excludes !== last.excludes || added.includes(".gitignore'"));
  const ignored = hasNewRules ? await git(folder, listIgnored) : tracked.ignored;
  const mayHaveLost = ignored !== "" && added.includes("remove '");
  const isAsBefore = last?.isSettled && !hasNewRules && !mayHaveLost && ignored === last.ignored;
  const held = isAsBefore ? ignored : await run(listIgnored);
  await followTracked(folder, run, held, ignored);
  const tree = isAsBefore && added === "" ? last.tree : (await run(["write-tree", "--missing-ok"])).trim();
  return { ...tracked, tree, excludes, ignored, isSettled: held === ignored };
}

const inTurn = createTurns();

/**
 * Reads the folder's files, and lets `use` work on them. Each call has its own copy of the folder's saved index, so
 * neither a lock that a crash has left nor a git that has outlived its server is ever in the way.
 */
export function withFiles<T>(place: TreePlace, checkout: Checkout, use: (files: Files) => Promise<T>) {
  const indexes = indexFolder(place, checkout.folder);
  const saved = join(indexes, "index");
  const spareIndex = () => join(indexes, randomUUID());

  async function read(triesLeft: number): Promise<Files> {
    for (const name of readdirSync(ensurePrivateFolder(indexes))) {
      if (name !== "index") rmSync(join(indexes, name), { force: true });
    }
    const index = spareIndex();
    const run: Files["git"] = (args, options) => privateGit(place, checkout, args, { index, ...options });
    try {
      const isSaved = existsSync(saved);
      if (isSaved) copyIndex(saved, index);
      else await seed(place, checkout, run);
      const reading = await readTree(place, checkout, run, isSaved ? readings.get(indexes) : undefined);
      copyIndex(index, `${index}.new`);
      renameSync(`${index}.new`, saved);
      readings.set(indexes, reading);
      return { checkout, tree: reading.tree, hasSkipped: reading.hasSkipped, git: run, spareIndex };
    } catch (error) {
      if (triesLeft === 0) throw error;
      // A file that vanished while it was read explains one failure. Two may mean a damaged index.
      if (triesLeft === 1) rmSync(saved, { force: true });
      return read(triesLeft - 1);
    }
  }

  return inTurn(indexes, async () => use(await read(TRIES - 1)));
}

/** Git rereads the files that are as new as the index, so a copy with a later time would hide an edit. */
export function copyIndex(from: string, to: string) {
  const seconds = Math.floor(statSync(from).mtimeMs / 1000);
  copyFileSync(from, to);
  utimesSync(to, seconds, seconds);
}

import { randomUUID } from "node:crypto";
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
import { createTurns } from "../../../shared/in-turn.ts";
import { sha256 } from "../../store/digest.ts";
import { ensurePrivateFolder } from "../../store/home.ts";
import { STATE_FILES } from "../../store/project-folder.ts";
import { git, joinZ, pathIn, type Raw, SUBMODULE, splitZ } from "../git/git.ts";
import {
  type Checkout,
  type PrivateOptions,
  privateGit,
  snapshotFolder,
  type TreePlace,
} from "../git/repository.ts";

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

export const keyOf = (value: unknown) => sha256(JSON.stringify(value)).slice(0, 16);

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

const LIST_ENTRIES = ["ls-files", "-z", "--stage", "-t", "--full-name"];

type Entry = { tag: string; mode: string; id: string; path: Raw };

const entriesIn = (listing: Raw) =>
  splitZ(listing).map((line): Entry => {
    const [tag = "", mode = "", id = ""] = line.split(" ", 3);
    return { tag, mode, id, path: line.slice(line.indexOf("\t") + 1) };
  });

const setEntries = (run: Files["git"], entries: Entry[]) =>
  run(["update-index", "-z", "--index-info"], {
    input: joinZ(entries.map(({ mode, id, path }) => `${mode} ${id}\t${path}`)),
  });

const blobsOf = (entries: Entry[]) =>
  entries.flatMap(({ tag, mode, id }) => (tag === "S" || mode === SUBMODULE ? [] : `${id}\n`)).join("");

/** Begins with the user's entries, for their modes and submodules, but with none of their flags or times. */
async function seed(place: TreePlace, checkout: Checkout, run: Files["git"]) {
  const entries = entriesIn(
    await git(checkout.folder, [...LIST_ENTRIES, ...pathspecs(place, checkout.folder)]),
  );
  await setEntries(run, entries);

  const packs = join(snapshotFolder(place, "objects"), "pack");
  if (readdirSync(ensurePrivateFolder(packs)).some((name) => name.endsWith(".idx"))) return;
  // Only for speed: one pack is far quicker to write than an object for each file.
  await run(["pack-objects", "--quiet", "--window=0", "--non-empty", join(packs, "pack")], {
    input: blobsOf(entries),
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

/**
 * Git reads a file in the light of its entry: that keeps its CRLF under `core.autocrlf`, and its mode without
 * `core.fileMode`. So the user's entries replace those that differ. True if their files must be read again.
 */
async function followEntries(run: Files["git"], users: Raw) {
  const listing = await run(LIST_ENTRIES);
  if (listing === users) return false;
  const own = new Map(entriesIn(listing).map((entry) => [entry.path, entry]));
  const differing = entriesIn(users).filter(({ tag, mode, id, path }) => {
    const held = own.get(path);
    return tag === "H" && (held ? held.mode !== mode || held.id !== id : mode === SUBMODULE);
  });
  if (differing.length === 0) return false;
  await run(["pack-objects", "--quiet", "--window=0", "--stdout"], {
    input: blobsOf(differing),
    borrows: true,
  })
    .then((input) => run(["unpack-objects", "-q"], { input }))
    // A partial clone may lack one.
    .catch(() => {});
  await setEntries(run, differing);
  return true;
}

/** Matching every path against the ignore rules costs as much as all the rest, so a reading notes what it found. */
type Reading = {
  tree: string;
  hasSkipped: boolean;
  /** Stands for the entries of the user's index. */
  entries: string;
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
    const listing = await git(folder, [...LIST_ENTRIES, ...within]);
    const [entries, hasSkipped] = [keyOf(listing), `\0${listing}`.includes("\0S ")];
    return {
      listing,
      entries,
      hasSkipped,
      ignored: entries === last?.entries ? last.ignored : await git(folder, listIgnored),
    };
  }
  // It declines a file that cannot be read, and a repository inside this one that has no commit.
  const add = () => run(["add", "--all", "--verbose", "--ignore-errors", ...within], { mayDecline: true });
  const adding = add();
  // No git is left running when the other fails.
  const [added, { listing, ...tracked }] = await Promise.all([adding, readTracked()]).finally(() => adding);
  const isReadAgain = tracked.entries !== last?.entries && (await followEntries(run, listing));
  if (isReadAgain) await add();

  const hasNewRules = last !== undefined && (excludes !== last.excludes || added.includes(".gitignore'"));
  const ignored = hasNewRules ? await git(folder, listIgnored) : tracked.ignored;
  const mayHaveLost = ignored !== "" && added.includes("remove '");
  const isAsBefore =
    last?.isSettled && !isReadAgain && !hasNewRules && !mayHaveLost && ignored === last.ignored;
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

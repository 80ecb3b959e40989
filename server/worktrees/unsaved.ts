import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { counted } from "../../shared/text.ts";
import { someOf } from "../../shared/upkeep.ts";
import { sha256 } from "../store/digest.ts";
import { git, pathIn, type Raw, rawOf, readable, SUBMODULE, splitZ } from "./git/git.ts";
import { requireCheckout, type TreePlace } from "./git/repository.ts";
import type { WorktreeRow } from "./queries.ts";
import { registrationOf } from "./registration.ts";
import { entryAt } from "./snapshots/private-index.ts";
import { changesBetween, snapshot } from "./snapshots/snapshot.ts";
import { topOf } from "./worktrees.ts";

/** What only a worktree holds. Paths lead from its top, and a folder's ends with a slash. */
export type Leftovers = {
  /** Changed, staged, deleted and untracked paths, nested repositories, and ignored files that are no mere copies. */
  changed: Raw[];
  /** Those with changes, or with commits that are nowhere else. */
  submodules: Raw[];
  looseCommits: number;
  /** Ignored, and no known tool's. They are likely made by one all the same, so they are saved and block nothing. */
  bystanders: Raw[];
};

// These count only where they are ignored.
const TOOLS_FOLDER =
  /(^|\/)(node_modules|vendor|\.?venv|target|dist|build|coverage|__pycache__|\.(cache|next|nuxt|svelte-kit|turbo|vite|gradle|tox|(pytest|mypy|ruff)_cache))\/$/;
const TOOLS_FILE = /(^|\/)(\.DS_Store|\.eslintcache|\.coverage)$|\.(tsbuildinfo|pyc|o|class)$/;
const MUSTERS_OWN = /(^|\/)\.muster\/prompts\//;

export const isToolsFolder = (path: Raw) => TOOLS_FOLDER.test(path);

const described = (paths: string[], noun: string) =>
  paths.length === 0 ? undefined : `${counted(paths.length, noun)} (${someOf(paths)})`;

/** A tree, or a submodule in it, beside the same place in the main checkout. */
type Pair = { top: string; main: string; copied: Map<Raw, string> };

const isAsCopied = ({ top, copied }: Pair, path: Raw) =>
  copied.has(path) &&
  entryAt(top, path)?.isFile() &&
  copied.get(path) === sha256(readFileSync(pathIn(top, path)));

/** An ignored file such as `.env` is someone's work, unless it is as it was copied or as the checkout has it. */
function isOnlyCopy(pair: Pair, path: Raw) {
  const { top, main } = pair;
  const [own, other] = [entryAt(top, path), entryAt(main, path)];
  if (!own?.isFile() || TOOLS_FILE.test(path) || MUSTERS_OWN.test(path)) return false;
  if (isAsCopied(pair, path)) return false;
  const bytesIn = (folder: string) => readFileSync(pathIn(folder, path));
  return !(other?.isFile() && other.size === own.size && bytesIn(top).equals(bytesIn(main)));
}

async function statusOf(top: string) {
  const status = [
    "status",
    "--porcelain",
    "-z",
    "--no-renames",
    "--ignored=matching",
    "--untracked-files=all",
  ];
  // What is inside a submodule is read there, where ignored files show too.
  const lines = splitZ(await git(top, [...status, "--ignore-submodules=dirty"]));
  const pathsWith = (isWanted: (line: Raw) => boolean) => lines.filter(isWanted).map((line) => line.slice(3));
  return {
    listed: pathsWith((line) => !line.startsWith("!!")),
    untracked: new Set(pathsWith((line) => line.startsWith("??"))),
    ignored: pathsWith((line) => line.startsWith("!!") && !MUSTERS_OWN.test(line.slice(3))),
  };
}

async function indexOf(top: string) {
  return splitZ(await git(top, ["ls-files", "-z", "--stage", "-v"])).map((line) => {
    const [tag, mode, id] = line.split(" ", 3);
    return { isUnwatched: tag !== "H" && tag !== "M", mode, id, path: line.slice(line.indexOf("\t") + 1) };
  });
}

/** `git status` does not look at a file that is marked assume-unchanged or skip-worktree. */
async function hiddenEdits(top: string, index: Awaited<ReturnType<typeof indexOf>>) {
  const marked = index.filter(({ isUnwatched, path }) => isUnwatched && entryAt(top, path)?.isFile());
  if (marked.length === 0) return [];
  const input = marked.map(({ path }) => `${path}\n`).join("");
  const ids = (await git(top, ["hash-object", "--stdin-paths"], { input })).split("\n");
  return marked.filter(({ id }, at) => id !== ids[at]).map(({ path }) => path);
}

/** A worktree's submodules are repositories of its own, and go with it. */
async function hasOwnCommits({ top, main }: Pair) {
  const hasTwin = existsSync(join(main, ".git"));
  const unpushed = await git(top, [
    "rev-list",
    "--all",
    "--not",
    "--remotes",
    ...(hasTwin ? [] : ["--tags"]),
  ]);
  if (!unpushed || !hasTwin) return unpushed !== "";
  return (await git(main, ["cat-file", "--batch-check"], { input: unpushed })).includes(" missing");
}

async function submoduleHoldsWork(parent: Pair, path: Raw): Promise<boolean> {
  if (!entryAt(parent.top, path)?.isDirectory()) return false;
  const [top, main] = [join(parent.top, readable(path)), join(parent.main, readable(path))];
  if (!existsSync(join(top, ".git"))) return readdirSync(top).length > 0;
  const within = [...parent.copied].filter(([file]) => file.startsWith(`${path}/`));
  const pair = {
    top,
    main,
    copied: new Map(within.map(([file, hash]) => [file.slice(path.length + 1), hash])),
  };
  const { changed, submodules } = await filesOnlyIn(pair);
  return changed.length + submodules.length > 0 || hasOwnCommits(pair);
}

async function filesOnlyIn(pair: Pair) {
  const [{ listed, untracked, ignored }, index] = await Promise.all([statusOf(pair.top), indexOf(pair.top)]);
  const submodules: Raw[] = [];
  for (const { path } of index.filter(({ mode }) => mode === SUBMODULE)) {
    const isMoved = listed.includes(path) && entryAt(pair.top, path)?.isDirectory();
    if (isMoved || (await submoduleHoldsWork(pair, path))) submodules.push(path);
  }
  const folders = ignored.filter((path) => path.endsWith("/"));
  const copiedIntoFolders = [...pair.copied.keys()].filter((path) =>
    folders.some((one) => path.startsWith(one)),
  );
  const changed = new Set([
    ...listed.filter(
      (path) => !submodules.includes(path) && !(untracked.has(path) && isAsCopied(pair, path)),
    ),
    ...(await hiddenEdits(pair.top, index)),
    ...[...ignored, ...copiedIntoFolders].filter((path) => isOnlyCopy(pair, path)),
    ...folders.filter((path) => !isToolsFolder(path) && entryAt(pair.top, `${path}.git`)),
  ]);
  const bystanders = folders.filter((path) => !isToolsFolder(path) && !changed.has(path));
  return { changed: [...changed], submodules, bystanders };
}

async function pairOf(place: TreePlace, row: WorktreeRow): Promise<Pair> {
  const { top: main } = await requireCheckout(place.root);
  const copied = Object.entries(row.copied).map(([path, hash]) => [rawOf(path), hash] as const);
  return { top: topOf(place, row), main, copied: new Map(copied) };
}

/** It fails where git no longer knows the folder. */
export async function leftoversIn(place: TreePlace, row: WorktreeRow): Promise<Leftovers> {
  const top = topOf(place, row);
  const none = { changed: [], submodules: [], bystanders: [], looseCommits: 0 };
  if (row.kind === "empty")
    return {
      ...none,
      changed: existsSync(top) ? readdirSync(top, "latin1").filter((name) => name !== ".muster") : [],
    };
  const registration = await registrationOf(place, top);
  const loose = [
    "rev-list",
    "--count",
    "--ignore-missing",
    "HEAD",
    "--not",
    "--branches",
    "--tags",
    "--remotes",
  ];
  const looseCommits = registration.exists ? Number(await registration.git([...loose, "--"])) : 0;
  if (!existsSync(top)) return { ...none, looseCommits };
  // Git would go on to a repository around the home.
  if (!existsSync(join(top, ".git"))) throw new Error("its .git file is gone");
  return { ...(await filesOnlyIn(await pairOf(place, row))), looseCommits };
}

export const describeLeftovers = ({ changed, submodules, looseCommits }: Leftovers) =>
  [
    described(changed.map(readable), "uncommitted change"),
    submodules.length > 0 && `work in ${described(submodules.map(readable), "submodule")}`,
    looseCommits > 0 && `${counted(looseCommits, "commit")} on no branch`,
  ]
    .filter(Boolean)
    .join(" and ") || undefined;

/** The work in a step's tree that no snapshot holds, in words: ignored files, and what is in other repositories. */
export async function beyondSnapshots(place: TreePlace, row: WorktreeRow) {
  const pair = await pairOf(place, row);
  if (!existsSync(pair.top)) return undefined;
  const [{ listed, ignored }, index] = await Promise.all([statusOf(pair.top), indexOf(pair.top)]);
  const unseen = [
    ...listed.filter((path) => path.endsWith("/")),
    ...ignored.filter((path) => isOnlyCopy(pair, path)),
  ];
  for (const { path, mode } of index)
    if (mode === SUBMODULE && (await submoduleHoldsWork(pair, path))) unseen.push(path);
  return described(unseen.map(readable), "ignored or nested path");
}

/** For a tree of the user's own, whose ignored files are no concern of Muster's. */
export const uncommittedWork = async (folder: string) =>
  described((await statusOf(folder)).listed.map(readable), "uncommitted change");

/** What removing the worktree would lose, in words. Commits on its branch are not counted. */
export async function unsavedWork(place: TreePlace, row: WorktreeRow) {
  if (!row.start || !existsSync(topOf(place, row))) return undefined;
  // A step's tree begins with uncommitted changes that are not its own.
  const now = row.kind === "own" || row.kind === "copy" ? await snapshot(place, row.path) : null;
  if (!now) return describeLeftovers(await leftoversIn(place, row));
  const paths = (await changesBetween(place, row.start.tree, now.tree)).map(({ path }) => path);
  return described(paths, "changed file") ?? (row.kind === "own" ? beyondSnapshots(place, row) : undefined);
}

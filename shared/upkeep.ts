import * as v from "valibot";
import { counted } from "./text.ts";
import { WorkName } from "./work.ts";
import type { Worktree } from "./worktree.ts";

const NAMES_SHOWN = 3;

/** "a, b, c, …" */
export const someOf = (names: string[]) =>
  [...names.slice(0, NAMES_SHOWN), ...(names.length > NAMES_SHOWN ? ["…"] : [])].join(", ");

/** A piece of work, or a line in it. `file` is relative to the work's whole tree. */
export const Spot = v.object({
  work: WorkName,
  file: v.optional(
    v.pipe(
      v.string(),
      v.maxLength(4096),
      v.check(
        (file) => !/^\/|\0/.test(file) && !file.split("/").includes(".."),
        "it must be a path inside the tree, such as src/app.ts",
      ),
    ),
  ),
  line: v.optional(v.pipe(v.number(), v.safeInteger(), v.minValue(1))),
});
export type Spot = v.InferOutput<typeof Spot>;

/** Another tree that has changed some of the same files. `tree` is a worktree's id, or `.` for the checkout. */
export type Overlap = { tree: string; name: string; files: string[]; count: number };

export const describeOverlap = ({ name, files, count }: Overlap) =>
  `${someOf(files)}${count > NAMES_SHOWN ? ` (${counted(count, "file")})` : ""} also changed in ${name}`;

/** What tiles show beside their agents' own rows. */
export type TileNotes = {
  /** By tree. */
  overlaps: Record<string, Overlap[]>;
  /** By the agent of a named command. */
  links: Record<string, string>;
};

export const TREE_STATES = {
  making: "Being made",
  fresh: "No changes",
  uncommitted: "Uncommitted work",
  unmerged: "Not merged",
  merged: "Merged",
  missing: "Folder is gone",
  unreadable: "Unreadable",
};

export type ListedWorktree = Pick<
  Worktree,
  "id" | "kind" | "path" | "branch" | "base" | "createdAt" | "removedAt"
> & {
  baseBranch?: string;
  /** Those that have worked in it, oldest first, and those of them that are alive. */
  agents: string[];
  live: string[];
  run?: string;
  ticket?: string;
  state: keyof typeof TREE_STATES;
  /** What only its folder holds, in words. */
  unsaved?: string;
  /** Commits on its branch that have not been merged. */
  unmerged: number;
  /** Why it is still here though it is merged. */
  keptFor?: string;
  overlaps: Overlap[];
  ports?: { first: number; last: number };
  /** Null until it has been measured. */
  diskBytes: number | null;
};

/** What was in a worktree when it was removed. */
export type SavedWork = {
  id: string;
  worktree: string;
  branch: string | null;
  summary: string;
  /** Holds the files, as plain files. */
  folder: string;
  at: number;
  restoredAt: number | null;
};

export type Removal = {
  id: string;
  path: string;
  branch: string | null;
  isBranchKept: boolean;
  saved?: SavedWork;
  /** Which `force` went past. */
  teardownFailure?: string;
};

export function describeBytes(bytes: number) {
  const [size, unit] =
    bytes >= 1e9 ? [bytes / 1e9, "GB"] : bytes >= 1e6 ? [bytes / 1e6, "MB"] : [bytes / 1e3, "KB"];
  return `${size.toFixed(size < 10 && unit !== "KB" ? 1 : 0)} ${unit}`;
}

/** What a tree holds, unless the reason why it is kept says so already. */
export const alsoUnsaved = ({ unsaved, keptFor }: Pick<ListedWorktree, "unsaved" | "keptFor">) =>
  unsaved && !keptFor?.includes(unsaved) ? unsaved : undefined;

import * as v from "valibot";
import { Subfolder } from "./command.ts";
import { Title } from "./text.ts";
import { WorkName } from "./work.ts";

export const PORTS_IN_RANGE = 10;

/** Where an agent or a run works. With none of these, that is the checkout. */
export const Where = v.object({
  /** In a new worktree, on a new branch. */
  worktree: v.optional(v.boolean()),
  /** On work that exists. */
  on: v.optional(WorkName),
  /** The branch that the work is to land on. Without `on`, a new worktree starts from it. */
  base: v.optional(Title),
  folder: v.optional(Subfolder),
});
export type Where = v.InferOutput<typeof Where>;

/** A folder's files at one moment, uncommitted and untracked ones included, and the commit that it was on. */
export type Snapshot = { head: string | null; tree: string };

export type FileChange = {
  path: string;
  status: "added" | "modified" | "deleted" | "renamed";
  /** The old path of a renamed file. */
  from?: string;
};

/** On a branch of its own; a step's, to be applied back or thrown away; an empty folder; or the user's own. */
export type WorktreeKind = "branch" | "own" | "copy" | "empty" | "adopted";

export type Worktree = {
  id: string;
  kind: WorktreeKind;
  path: string;
  branch: string | null;
  /** The commit that it began on. */
  base: string | null;
  createdAt: number;
  removedAt: number | null;
};

export type StartingPoints = {
  /** Why the project can have no worktree. */
  lacks?: string;
  base?: string;
  /** The latest first. A remote one is only on `origin`. */
  branches: { name: string; isRemote?: boolean }[];
  trees: { top: string; branch?: string; isCheckout: boolean }[];
  /** Subfolders that hold a package. */
  folders: string[];
  setup?: string;
  /** Why a new worktree would go without the project's settings. */
  warning?: string;
};

import * as v from "valibot";
import { Text, Title, Words } from "./text.ts";
import type { Verdict } from "./verdict.ts";
import { type Code, OnWork, type Work } from "./work.ts";

export const MAX_DIFF_FILES = 20_000;
export const MAX_DIFF_MB = 16;
export const MAX_SHOWN_FILE_MB = 10;
export const MAX_COMMENT_LINES = 1000;

export const ObjectId = v.pipe(v.string(), v.regex(/^[0-9a-f]{40,64}$/, "it is not a whole git id"));
export const ExactCode = v.object({ base: ObjectId, head: ObjectId, tree: ObjectId });

export const Side = v.picklist(["old", "new"]);
export type Side = v.InferOutput<typeof Side>;

/** A file on one side of a diff. For a submodule, `id` is its commit. */
export type Version = { id: string; mode: string; bytes: number };

export type ChangedFile = {
  /** From the repository's top. */
  path: string;
  status: "added" | "deleted" | "modified" | "renamed";
  from?: string;
  /** `large` is over MAX_SHOWN_FILE_MB. */
  kind: "text" | "binary" | "large" | "symlink" | "submodule";
  old?: Version;
  new?: Version;
  added: number;
  removed: number;
};

export type DiffFile = ChangedFile & {
  isUncommitted: boolean;
  /** Git's hunks. Null where the diff had reached MAX_DIFF_MB before them: they can be asked for alone. */
  hunks: string | null;
};

export const DiffQuery = v.object({
  ...ExactCode.entries,
  space: v.optional(v.picklist(["shown", "hidden"])),
  /** Only this file. */
  file: v.optional(v.string()),
});
export type DiffQuery = v.InferOutput<typeof DiffQuery>;

const LineNumber = v.pipe(v.number(), v.integer(), v.minValue(1, "lines are counted from 1"));
export const CommentText = Words;

export const NewReviewComment = v.object({
  ...OnWork.entries,
  path: v.pipe(v.string(), v.nonEmpty("it is empty")),
  side: v.optional(Side, "new"),
  line: LineNumber,
  endLine: v.optional(LineNumber),
  /** The version of the file in which the lines were counted. By default, the one that is there now. */
  blob: v.optional(ObjectId),
  text: CommentText,
});
export type NewReviewComment = v.InferOutput<typeof NewReviewComment>;

/** Its path and lines are as they are now. An outdated one, whose lines have changed, has those that it had. */
export type ReviewComment = {
  id: string;
  path: string;
  side: Side;
  line: number;
  endLine: number;
  quote: string;
  text: string;
  isOutdated: boolean;
  createdAt: number;
  sentAt: number | null;
};

export const describeLines = ({ line, endLine, side }: Pick<ReviewComment, "line" | "endLine" | "side">) =>
  `${side === "old" ? "old " : ""}${line === endLine ? `line ${line}` : `lines ${line} to ${endLine}`}`;

/** The code that the person has read: whole ids, or their starts. */
const IdStart = v.optional(
  v.pipe(v.string(), v.regex(/^[0-9a-f]{7,64}$/, "give seven or more of its digits")),
);
const Shown = v.optional(v.object({ base: IdStart, head: IdStart, tree: IdStart }), {});

export const Approval = v.object({ ...OnWork.entries, shown: Shown, note: v.optional(Text, "") });
export type Approval = v.InferOutput<typeof Approval>;

export const Rejection = v.object({
  ...OnWork.entries,
  /** What was read. By default, the code as it is now. */
  code: v.optional(ExactCode),
  reason: CommentText,
  /** Names the rejected approach on the ticket. */
  approach: v.optional(Title),
  send: v.optional(v.boolean()),
});
export type Rejection = v.InferOutput<typeof Rejection>;

export const Sending = v.object({ ...OnWork.entries, note: v.optional(Text, "") });

export type ReviewState = {
  work: Work;
  code: Code & { isDirty: boolean };
  comments: ReviewComment[];
  /** A person's latest. */
  verdict?: Verdict;
  /** Exactly this code is in the base, so there is nothing left to judge. */
  isMerged: boolean;
};

/** Something that can be reviewed. `work` is its name. */
export type Reviewable = Pick<Work, "title" | "branch" | "agent" | "run" | "ticket"> & {
  work: string;
  place: "checkout" | "worktree" | "branch";
  /** The time of its last commit. */
  at?: number;
  isDirty: boolean;
  isUnmerged: boolean;
};

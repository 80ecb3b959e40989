import * as v from "valibot";
import { ExactCode, ObjectId } from "./review.ts";
import { Text } from "./text.ts";
import { OnWork } from "./work.ts";

const Words = v.pipe(Text, v.trim(), v.nonEmpty("it is empty"), v.excludes("\0", "it holds a NUL character"));

export const Strategy = v.picklist(["merge", "squash", "rebase"]);
export type Strategy = v.InferOutput<typeof Strategy>;

/** The code that the person was shown. Other code is refused. */
const shown = v.optional(ExactCode);

/** A work and its code, in one query. */
export const OnCode = v.object({ ...OnWork.entries, baseSha: ObjectId, head: ObjectId, tree: ObjectId });

export const NewCommit = v.object({ ...OnWork.entries, message: Words, code: shown });
export type NewCommit = v.InferOutput<typeof NewCommit>;

export const NewMerge = v.object({
  ...OnWork.entries,
  strategy: v.optional(Strategy),
  message: v.optional(Words),
  /** Why it is merged without fresh passing verdicts. */
  override: v.optional(Words),
  code: shown,
});
export type NewMerge = v.InferOutput<typeof NewMerge>;

export type Override = { reason: string; obstacles: string[] };

export type Landing = {
  id: string;
  /** The work's key. */
  work: string;
  ticket: string | null;
  head: string;
  baseBranch: string;
  /** What the base was just before. It is unknown for a merge that was made elsewhere. */
  base: string | null;
  /** On the base branch. */
  commit: string;
  how: Strategy | "pull" | "by-hand";
  override: Override | null;
  at: number;
};

/** Where a work stands on its way to the base. */
export type Readiness = {
  /** Commits that only the work has, and that only the base has. */
  ahead: number;
  behind: number;
  conflicts: string[];
  /** A merge of the base has begun in its tree. */
  isMerging: boolean;
  /** What a person may override. */
  obstacles: string[];
  /** Its present commit has been merged. */
  landed?: Landing;
};

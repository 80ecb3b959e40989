import * as v from "valibot";
import { Title, Words } from "./text.ts";

export const LEARNINGS_FILE = ".muster/learnings.md";

/** Every agent of a wave is given the whole file. */
export const MAX_LEARNINGS_KB = 32;

export const NewLearning = v.strictObject({
  row: Title,
  /** By default, the row's. */
  title: v.optional(Title),
  /** How it went wrong. By default, the row's reason. */
  mechanism: v.optional(Words),
  changed: Words,
});
export type NewLearning = v.InferOutput<typeof NewLearning>;

/** `problem` says why no wave can read them. */
export type Learnings = { text: string | null; problem?: string };

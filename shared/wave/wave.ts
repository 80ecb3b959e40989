import * as v from "valibot";
import type { Pull } from "../pull.ts";
import type { CarryOver } from "./wave-carry-over.ts";
import type { Grant } from "./wave-grant.ts";
import type { Shape } from "./wave-graph.ts";
import { type PlanProblem, WavePlan } from "./wave-plan.ts";

export type WaveState =
  /** It has never been confirmed. */
  | "draft"
  | "running"
  /** Nothing can go on without a person. */
  | "waiting"
  /** Every row has landed. */
  | "succeeded"
  | "closed";

export type RowState =
  /** For its dependencies, or for a place. */
  | "pending"
  | "working"
  /** Its run waits for a person. */
  | "waiting"
  /** Pilot commits it, measures it or merges it, or waits for its turn or for the forge. */
  | "landing"
  /** It has passed, and pilot may take it no further. */
  | "ready"
  | "blocked"
  | "landed";

/** Why a row stands still, and what a person has to decide. */
export const NEXT_DECISION = {
  "not-started": "Mend what kept it from starting, and retry it.",
  dependency: "Settle what it waits for, or drop that dependency.",
  asked: "Answer its run.",
  quiet: "Look at its terminal, then answer it or rule its step.",
  "design-problem": "Choose another design, or let it go on in spite of what was found.",
  rejected: "Retry it to have that fixed, or merge it with an override on the review screen.",
  failed: "Retry it, change its goal, or drop it.",
  interrupted: "Retry it, or drop it.",
  uncommitted: "Read its diff, and decide whether to commit and merge it.",
  unmerged: "Read its diff, and decide whether to merge it.",
  "fails-on-base": "Retry it on the new base, or change one of the rows that clash.",
  conflict: "Resolve its conflict by hand, or retry it.",
  changed: "Have the changed code checked and reviewed by a retry, or merge it yourself.",
  "pull-closed": "Reopen its pull request, or drop the row.",
  forge: "Settle it on the forge, or send its failures to the agent from the review screen.",
  refused: "Mend what stands in its way, and retry it.",
};
export type Cause = keyof typeof NEXT_DECISION;

export type WaveRow = {
  id: string;
  title: string;
  dependsOn: string[];
  state: RowState;
  /** What it waits for, or what went wrong. */
  reason?: string;
  cause?: Cause;
  since?: number;
  /** The text that its worker was given, or else would be. */
  goal: string;
  grant: Grant;
  ticket: string | null;
  /** The latest of `runs`. */
  run: string | null;
  runs: string[];
  /** Its folder, while there is one. */
  worktree: string | null;
  branch: string | null;
  pr: Pull | null;
  /** The latest verdict of a reviewer or a person. It is stale once other files have been checked since. */
  review: { by: string; passed: boolean; summary: string; isStale?: true } | null;
  /** The commit on the base branch. */
  landed: string | null;
  isDiffOpened: boolean;
};

export type WaveSummary = {
  id: string;
  name: string;
  state: WaveState;
  /** Why it waits. */
  reason?: string;
  shape: Shape;
  /** No row starts or lands. */
  isPaused: boolean;
  /** The plan's. Each change raises it. */
  version: number;
  /** Whether a person has confirmed this version. Until then no row starts or lands. */
  isConfirmed: boolean;
  total: number;
  landed: number;
  /** The wave whose carry-over it took up, and the one that took up its own. */
  from: string | null;
  next: string | null;
  /** It has closed with rows left, and nobody has taken them up or put them aside. */
  isCarryOverWaiting: boolean;
  createdAt: number;
  since: number;
  deletedAt: number | null;
};

export type Wave = WaveSummary & {
  plan: WavePlan;
  problems: PlanProblem[];
  base: string | null;
  isMergeAuthorized: boolean;
  rows: WaveRow[];
  carryOver: CarryOver | null;
};

/** The version that the person has seen. Any other is refused. */
const version = v.pipe(v.number(), v.integer());

export const PlanChange = v.strictObject({ plan: WavePlan, version: v.optional(version) });
export type PlanChange = v.InferOutput<typeof PlanChange>;

export const Confirmation = v.strictObject({
  version: v.optional(version),
  authorizeMerge: v.optional(v.boolean()),
});
export type Confirmation = v.InferOutput<typeof Confirmation>;

import * as v from "valibot";
import type { ForgeKind } from "./forge.ts";
import { Strategy } from "./landing.ts";
import { counted, named, Text, Title } from "./text.ts";
import { OnWork } from "./work.ts";

const Sha = v.pipe(v.string(), v.trim(), v.regex(/^[0-9a-f]{7,64}$/, "give a commit's SHA"));

export const NewPull = v.object({
  /** The commit that the person has seen. Nothing is pushed once the branch has moved on. */
  head: Sha,
  title: v.optional(Title),
  body: v.optional(Text),
  draft: v.optional(v.boolean()),
  /** The remote branch's commit, where the push is to take its place. */
  replace: v.optional(Sha),
  /** The pull request that is meant. If it is no longer open, nothing is pushed and no other is opened. */
  updates: v.optional(v.number()),
});
export type NewPull = v.InferOutput<typeof NewPull>;
export const OpenPull = v.object({ ...OnWork.entries, ...NewPull.entries });

export const PullMerge = v.object({
  /** By default, the commit that the work is at here. */
  head: v.optional(Sha),
  strategy: v.optional(Strategy),
  /** A person's reason for merging in spite of the obstacles. */
  override: v.optional(Title),
});
export type PullMerge = v.InferOutput<typeof PullMerge>;
export const MergePull = v.object({ ...OnWork.entries, ...PullMerge.entries });

export type PullState = "open" | "merged" | "closed";

export type JobState = "passed" | "failed" | "running" | "skipped";
export type CiJob = { name: string; state: JobState; url?: string };

export type PullReviews = { approvedBy: string[]; changesAskedBy: string[]; openThreads: number };

/** Why the forge's own rules keep it from merging, besides a conflict or a draft. */
export const HOLD_WORDS = {
  checking: "The forge is still working out whether it can be merged",
  behind: "Its branch must be up to date with the base",
  checks: "A required check has not passed",
  approvals: "It lacks a required approval",
  threads: "Its comments must be resolved",
  /** GitHub does not say which rule. */
  protected: "Branch protection wants a check, an approval or a resolved comment that it lacks",
  rule: "A merge rule of the repository is not met",
};
export type Hold = keyof typeof HOLD_WORDS;

/** What a ticket's card shows of its pull request. */
export type TicketPull = Pick<
  Pull,
  "kind" | "number" | "url" | "title" | "state" | "hasConflicts" | "jobs" | "problem"
> & { id: string; ticket: string };

/** A pull or merge request, as it was when the forge was last asked. */
export type Pull = {
  kind: ForgeKind;
  number: number;
  url: string;
  title: string;
  state: PullState;
  isDraft: boolean;
  branch: string;
  baseBranch: string;
  head: string;
  hasConflicts: boolean;
  hold: Hold | null;
  /** Null where the forge did not tell. */
  jobs: CiJob[] | null;
  reviews: PullReviews | null;
  /** The commit on the base, once merged. */
  landed: string | null;
  /** When its failures and comments last went to the agent. */
  sentAt: number | null;
  /** Why this may be out of date, or not whole. */
  problem: string | null;
};

/** The local branch, measured against the pull request's head. */
export type Drift = "same" | "ahead" | "behind" | "diverged";

export const DRIFT_WORDS: Record<Drift, string> = {
  same: "",
  ahead: "The work has commits that are not pushed.",
  behind: "Commits were pushed from elsewhere that are not here yet.",
  diverged: "The work and what is pushed each have commits of their own.",
};

/** `forge` is null for a repository with no remote on one. `why` says what keeps a pull request from being opened. */
export type PullView = {
  forge: { kind: ForgeKind; repository: string } | null;
  why?: string;
  pull: Pull | null;
  drift?: Drift;
};

export type ListedCommit = { sha: string; subject: string; author: string };

/** What a push would do, for a person to read first. */
export type PullPlan = {
  kind: ForgeKind;
  /** The repository and the branch that the commits go to. */
  repository: string;
  branch: string;
  baseBranch: string;
  head: string;
  /** The newest of those that leave this machine, and how many do. */
  commits: ListedCommit[];
  total: number;
  /** Commits on the remote branch that the work lacks. */
  replaces?: { head: string; commits: ListedCommit[]; total: number };
  title: string;
  body: string;
  /** The number of the open pull request that it updates. */
  updates?: number;
};

export const pullNoun = (kind: ForgeKind) => (kind === "gitlab" ? "merge request" : "pull request");

export const pullName = ({ kind, number }: { kind: ForgeKind; number: number }) =>
  `${kind === "gitlab" ? "!" : "#"}${number}`;

/** Undefined where no job has run. */
export const ciState = (jobs: CiJob[]) =>
  (["failed", "running", "passed"] as const).find((state) => jobs.some((job) => job.state === state));

export function describeReviews({ approvedBy, changesAskedBy, openThreads }: PullReviews) {
  const parts = [
    changesAskedBy.length > 0 && `changes asked for by ${named(changesAskedBy)}`,
    approvedBy.length > 0 && `approved by ${named(approvedBy)}`,
    openThreads > 0 && counted(openThreads, "unresolved comment"),
  ];
  return parts.filter(Boolean).join("; ") || "none yet";
}

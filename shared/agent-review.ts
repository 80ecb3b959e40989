import * as v from "valibot";
import type { Attempt } from "./run.ts";
import { counted } from "./text.ts";
import type { Code } from "./work.ts";

const MAX_ENTRIES = 30;

const words = (description: string, chars: number) =>
  v.pipe(v.string(), v.regex(/\S/), v.maxLength(chars), v.description(description));

const place = {
  file: words("Its path from the top of the repository, as in the diff", 4096),
  line: v.pipe(
    v.number(),
    v.integer(),
    v.minValue(1),
    v.description("In the file as it is after the change"),
  ),
};

export const Reproduction = v.object({
  command: words(
    "One shell command that exits non-zero because of this fault. It runs in a fresh copy of the code, so it must make any file that it needs",
    10_000,
  ),
  shows: words("Text that it prints only because of this fault", 500),
});

const ReviewFinding = v.object({
  severity: v.pipe(
    v.picklist(["blocker", "note"]),
    v.description("A blocker must be fixed before the change lands"),
  ),
  ...place,
  title: words("What is wrong, in one sentence", 300),
  detail: words("The input or event that makes it go wrong, and what then happens", 4000),
  reproduction: v.optional(Reproduction),
});
export type ReviewFinding = v.InferOutput<typeof ReviewFinding>;

const Mutation = v.object({
  ...place,
  change: words("The fault that you put in", 500),
  outcome: v.pipe(v.picklist(["killed", "survived"]), v.description("Killed if a test then failed")),
});
export type Mutation = v.InferOutput<typeof Mutation>;

const reported = {
  verdict: v.picklist(["approve", "reject"]),
  findings: v.pipe(v.array(ReviewFinding), v.maxLength(MAX_ENTRIES)),
};

/** The data that a reviewer reports, by its step's `review`. */
export const REPORTS = {
  findings: v.object(reported),
  mutations: v.object({ ...reported, mutations: v.pipe(v.array(Mutation), v.maxLength(MAX_ENTRIES)) }),
};
export type ReviewReport = v.InferOutput<typeof REPORTS.findings> & { mutations?: Mutation[] };

/** What `gather-diff` took: the change from the commit `from` to `code.tree`. */
export type Gathered = {
  /** The work's key. */
  work: string;
  baseBranch: string;
  ticket?: string;
  code: Code;
  from: string;
  bytes: number;
};

export type MergedFinding = ReviewFinding & {
  /** From 1, worst first. */
  number: number;
  /** The steps that found it. The words and the reproduction are the first one's, whose agent is `author`. */
  by: string[];
  author: string;
};

export type Reviewer = { step: string; provider?: string; label?: string; hasReported: boolean };

/** What `merge-findings` makes. */
export type Merged = {
  gathered: Gathered;
  reviewers: Reviewer[];
  findings: MergedFinding[];
  mutations: Mutation[];
};

export type Standing = "unverified" | "checking" | "waiting" | "reproduced" | "confirmed" | "dismissed";

export const STANDING_WORDS: Record<Standing, string> = {
  unverified: "",
  checking: "being verified",
  waiting: "needs you",
  reproduced: "reproduced",
  confirmed: "confirmed by you",
  dismissed: "dismissed by you",
};

/** An attempt at verifying a blocker. */
export type Verification = Pick<Attempt, "id" | "state" | "need" | "reason" | "rerun" | "handoff">;

/** `checks` are oldest first. */
export type JudgedFinding = MergedFinding & { standing: Standing; checks: Verification[] };

export type Review = Omit<Merged, "findings"> & {
  findings: JudgedFinding[];
  /** Once it is recorded. */
  verdict?: ReviewReport["verdict"];
  /** The attempt that merged it. */
  attempt: string;
  /** A fix round or a retry has come since. */
  isReplaced: boolean;
};

function standingOf(last: Verification | undefined): Standing {
  if (!last) return "unverified";
  const { ruling, check } = last.handoff ?? {};
  if (ruling) return ruling.status === "done" ? "confirmed" : "dismissed";
  if (check?.passed) return "reproduced";
  if (last.state === "waiting") return "waiting";
  return last.state === "running" || last.state === "pending" ? "checking" : "unverified";
}

const isMerge = ({ action, handoff }: Attempt) => action === "merge-findings" && handoff?.data !== undefined;

/** A run's latest review, or the one that the attempt `at` is part of. */
export function reviewOf(attempts: Attempt[], at?: string): Review | undefined {
  const end = at === undefined ? attempts.length : attempts.findIndex(({ id }) => id === at) + 1;
  const start = attempts.slice(0, end).findLastIndex(isMerge);
  const merge = attempts[start];
  if (!merge) return undefined;
  const next = attempts.findIndex((attempt, index) => index > start && isMerge(attempt));
  const round = attempts.slice(start + 1, next < 0 ? undefined : next);
  const later = round.filter(({ isSuperseded }) => merge.isSuperseded || !isSuperseded);
  const merged = merge.handoff?.data as Merged;
  const findings = merged.findings.map((finding) => {
    const checks = later
      .filter(({ rerun }) => rerun?.finding === finding.number)
      .map(({ id, state, need, reason, rerun, handoff }) => ({ id, state, need, reason, rerun, handoff }));
    return { ...finding, checks, standing: standingOf(checks.at(-1)) };
  });
  // A verdict holds until its blockers are verified anew.
  const last = round.findLast(({ action }) => action === "record-verdict" || action === "verify-blockers");
  const verdict = (last?.handoff?.data as Partial<ReviewReport> | undefined)?.verdict;
  return { ...merged, findings, verdict, attempt: merge.id, isReplaced: merge.isSuperseded };
}

export const standingBlockers = ({ findings }: Review) =>
  findings.filter(({ severity, standing }) => severity === "blocker" && standing !== "dismissed");

export function tallyFindings(review: Review) {
  const count = (fits: (finding: JudgedFinding) => boolean) => review.findings.filter(fits).length;
  const [blockers, notes] = [standingBlockers(review).length, count(({ severity }) => severity === "note")];
  const dismissed = count(({ standing }) => standing === "dismissed");
  const parts = [
    blockers > 0 && counted(blockers, "blocker"),
    dismissed > 0 && `${dismissed} dismissed`,
    notes > 0 && counted(notes, "note"),
  ];
  return parts.filter(Boolean).join(", ") || "No findings";
}

export const describeReviewer = ({ step, provider, label, hasReported }: Reviewer) =>
  `${step} (${[provider, label, !hasReported && "gave no review"].filter(Boolean).join(", ")})`;

export function tallyMutations(mutations: Mutation[]) {
  const killed = mutations.filter(({ outcome }) => outcome === "killed").length;
  return `${killed} killed, ${mutations.length - killed} survived`;
}

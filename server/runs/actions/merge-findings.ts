import * as v from "valibot";
import {
  type Merged,
  type MergedFinding,
  REPORTS,
  type Review,
  type ReviewFinding,
  type ReviewReport,
} from "../../../shared/agent-review.ts";
import { MusterError } from "../../../shared/error.ts";
import { hasPassed } from "../../../shared/run.ts";
import { counted } from "../../../shared/text.ts";
import { agentRow } from "../../agents/queries.ts";
import type { Db } from "../../store/database.ts";
import type { AttemptRow } from "../queries.ts";
import { actionOf, isReviewer, underReview } from "../reviewers/reviewer.ts";
import type { Done, Given } from "./action.ts";

const NEAR_LINES = 3;
// Of the shorter title's words. Two faults on one line must stay two, so a doubt means no duplicate.
const SHARED_WORDS = 0.6;
const FILLERS = /^(the|and|are|not|for|with|when|that|this|can|its|has)$/;

const wordsOf = (title: string) =>
  new Set(
    title
      .toLowerCase()
      .match(/[\p{L}\p{N}_]{3,}/gu)
      ?.filter((word) => !FILLERS.test(word)),
  );

function isSameFault(one: ReviewFinding, other: ReviewFinding) {
  if (one.file !== other.file || Math.abs(one.line - other.line) > NEAR_LINES) return false;
  const [ours, theirs] = [wordsOf(one.title), wordsOf(other.title)];
  const shared = [...ours].filter((word) => theirs.has(word)).length;
  return one.title === other.title || shared > SHARED_WORDS * Math.min(ours.size, theirs.size);
}

const weightOf = ({ severity, reproduction }: ReviewFinding) =>
  2 * Number(severity === "blocker") + Number(reproduction !== undefined);

type Found = { step: string; author: string; findings: ReviewFinding[] };

/** Worst first. A fault that several reviewers found has the words of its gravest report. */
export function withoutDuplicates(reports: Found[]): MergedFinding[] {
  const all = reports.flatMap(({ findings, ...whose }) => findings.map((finding) => ({ ...whose, finding })));
  const merged: MergedFinding[] = [];
  for (const { step, author, finding } of all.toSorted((a, b) => weightOf(b.finding) - weightOf(a.finding))) {
    const known = merged.find((other) => !other.by.includes(step) && isSameFault(other, finding));
    if (known) known.by.push(step);
    else merged.push({ ...finding, number: merged.length + 1, by: [step], author });
  }
  return merged;
}

/** Only the data of `done` has been checked. A step that a person ruled done may have none. */
const reportOf = ({ handoff, definition }: AttemptRow) =>
  handoff?.claim?.status === "done" && definition.kind === "agent" && definition.review
    ? (v.parse(REPORTS[definition.review], handoff.claim.data) as ReviewReport)
    : undefined;

/** Undefined until a reviewer has reported. */
function merged(db: Db, { gathered, since }: ReturnType<typeof underReview>): Merged | undefined {
  const reviews = since.filter((attempt) => isReviewer(attempt) && attempt.state !== "skipped");
  const reports = reviews.flatMap((attempt) => {
    const report = reportOf(attempt);
    return report && attempt.agent ? { ...report, step: attempt.step, author: attempt.agent } : [];
  });
  if (!gathered || reports.length === 0) return undefined;
  return {
    gathered,
    reviewers: reviews.map(({ step, label, agent }) => ({
      step,
      label: label ?? undefined,
      hasReported: reports.some(({ author }) => author === agent),
      provider: agent ? agentRow(db, agent).provider : undefined,
    })),
    findings: withoutDuplicates(reports),
    mutations: reports.flatMap(({ mutations = [] }) => mutations),
  };
}

/** What some reviewers have reported, where another has come to a halt and so holds up the merging of findings. */
export function partialReview(db: Db, run: string): Review | undefined {
  const round = underReview(db, run);
  const halted = round.since.find(
    (attempt) =>
      isReviewer(attempt) &&
      !hasPassed(attempt) &&
      attempt.state !== "running" &&
      attempt.state !== "pending",
  );
  if (!halted || round.since.some((attempt) => actionOf(attempt) === "merge-findings")) return undefined;
  const data = merged(db, round);
  if (!data) return undefined;
  const findings = data.findings.map((finding) => ({
    ...finding,
    standing: "unverified" as const,
    checks: [],
  }));
  return { ...data, findings, attempt: halted.id, isReplaced: false };
}

export function mergeFindings({ project: { store }, run }: Given): Done {
  const data = store.read((db) => merged(db, underReview(db, run.id)));
  if (!data)
    throw new MusterError(
      "refused",
      "No reviewer has reported, so there is no verdict. Retry from the reviewers",
    );
  const reports = data.reviewers.filter(({ hasReported }) => hasReported);
  return {
    data,
    summary: `${counted(data.findings.length, "finding")} from ${counted(reports.length, "reviewer")}`,
  };
}

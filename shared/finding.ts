import * as v from "valibot";
import type { Attempt } from "./run.ts";
import { counted, IdPrefix, Text } from "./text.ts";

const MAX_FINDINGS = 100;

const Finding = v.object({ claim: v.optional(Text), url: Text, quote: Text });
export type Finding = v.InferOutput<typeof Finding>;

/** What `verify-quotes` works on. Other fields are dropped, so an agent cannot bring a mark of its own. */
export const Research = v.object({
  answer: v.optional(Text),
  findings: v.pipe(
    v.array(Finding),
    v.maxLength(MAX_FINDINGS, `it is over the limit of ${MAX_FINDINGS} findings`),
  ),
});

export const QuoteMark = v.picklist(["found", "not-found", "unreachable"]);
export type QuoteMark = v.InferOutput<typeof QuoteMark>;

export const MARK_WORDS: Record<QuoteMark, string> = {
  found: "Found",
  "not-found": "Not found",
  unreachable: "Unreachable",
};

const CheckedFinding = v.object({ ...Finding.entries, mark: QuoteMark, reason: v.optional(v.string()) });
export type CheckedFinding = v.InferOutput<typeof CheckedFinding>;

export const CheckedResearch = v.object({ ...Research.entries, findings: v.array(CheckedFinding) });
export type CheckedResearch = v.InferOutput<typeof CheckedResearch>;

/** By default, the run's own ticket and its latest findings. */
export const Attachment = v.strictObject({ ticket: v.optional(IdPrefix), attempt: v.optional(v.string()) });
export type Attachment = v.InferOutput<typeof Attachment>;

/** "3 quotes: 2 found, 1 unreachable" */
export function tally(findings: CheckedFinding[]) {
  const counts = QuoteMark.options.flatMap((mark) => {
    const { length } = findings.filter((finding) => finding.mark === mark);
    return length > 0 ? `${length} ${MARK_WORDS[mark].toLowerCase()}` : [];
  });
  return findings.length > 0
    ? `${counted(findings.length, "quote")}: ${counts.join(", ")}`
    : "No quotes to check";
}

/** Only an action's data counts: Muster made that, and no agent. */
export function researchOf({ action, handoff }: Attempt) {
  const parsed = v.safeParse(CheckedResearch, handoff?.data);
  return action === "verify-quotes" && parsed.success ? parsed.output : undefined;
}

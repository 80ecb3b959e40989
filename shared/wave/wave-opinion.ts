import * as v from "valibot";
import type { Run } from "../run.ts";

const listOf = <Entries extends v.ObjectEntries>(entries: Entries) =>
  v.fallback(v.array(v.object(entries)), () => []);

const text = v.string();

/** What the steps of the combo "Second opinion" report. A user's copy of it may report anything. */
export const OpinionOutcome = v.object({
  points: listOf({ point: text, where: text, evidence: text }),
  accepted: listOf({ point: text, fix: text }),
  disputed: listOf({ point: text, reviewer: text, worker: text }),
});

/** The run that judges a plan, with what it has found so far. `isOutdated`: the plan has changed since. */
export type Opinion = Run & v.InferOutput<typeof OpinionOutcome> & { isOutdated: boolean };

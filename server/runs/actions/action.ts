import type { ActionName } from "../../../shared/action.ts";
import type { ActionStep } from "../../../shared/combo.ts";
import type { Project } from "../../agents/project.ts";
import type { Writer } from "../../store/history.ts";
import type { RunRow } from "../queries.ts";

export type Given = { project: Project; run: RunRow; step: ActionStep; input: unknown; signal: AbortSignal };

export type Done = {
  summary: string;
  data?: unknown;
  /** Why the step fails, though it has something to hand on. */
  failure?: string;
  /** Written together with the attempt's end, and so only once. */
  alongside?(writer: Writer): void;
};

/** A restart may carry one out again, so each is safe to repeat. */
export type Action = (given: Given) => Done | Promise<Done>;

export type Actions = Partial<Record<ActionName, Action>>;

const landing = () => import("./landing.ts");

/** Those that rerun a command are not here, since a terminal carries them out. */
export const PERFORMED: Actions = {
  "verify-quotes": async ({ input, signal }) =>
    (await import("../research/verify-quotes.ts")).verifyQuotes(input, signal),
  "gather-diff": async (given) => (await import("./gather-diff.ts")).gatherDiff(given),
  "merge-findings": async (given) => (await import("./merge-findings.ts")).mergeFindings(given),
  "record-verdict": async (given) => (await import("./record-verdict.ts")).recordReview(given),
  "check-overlap": async (given) => (await import("./check-overlap.ts")).checkOverlap(given),
  commit: async (given) => (await landing()).commit(given),
  "open-pr": async (given) => (await landing()).openPullRequest(given),
  merge: async (given) => (await landing()).merge(given),
};

/** For a layer above the engine, which the engine cannot import. */
export const registerActions = (actions: Actions) => void Object.assign(PERFORMED, actions);

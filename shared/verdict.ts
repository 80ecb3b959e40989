import type { Tail } from "./handoff.ts";
import type { Code } from "./work.ts";

export type VerdictKind = "person" | "check" | "reviewer";

/** What a person can open to see how a verdict came about. */
export type Evidence = {
  agent?: string;
  run?: string;
  command?: string;
  /** An agent wrote the command, so it is none of the project's checks. */
  isRerun?: true;
  folder?: string;
  exitCode?: number | null;
  tail?: Tail;
};

export type Verdict = Code & {
  id: string;
  kind: VerdictKind;
  /** "person", a check's name, or a review's. */
  by: string;
  passed: boolean;
  /** The base or the work has moved since. */
  stale: boolean;
  summary: string;
  evidence: Evidence;
  at: number;
};

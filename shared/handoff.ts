import type { Result } from "./result.ts";
import type { FileChange } from "./worktree.ts";

/** The end of a terminal's text. `total` is the length of all of it, less the CLI's frame: past 5,000 rows, an estimate. */
export type Tail = { text: string; label: "complete" | "filtered" | "truncated"; total: number };

export type CheckResult = {
  /** For a built-in check, what it tests. */
  command: string;
  exitCode: number | null;
  signal?: string;
  passed: boolean;
  /** It passes by failing in the way that its author foretold. */
  isReproduction?: boolean;
};

export function checkWord({ passed, isReproduction }: CheckResult) {
  if (isReproduction) return passed ? "reproduced" : "not reproduced";
  return passed ? "passed" : "failed";
}

/** A person's word on a step. It outweighs the step's own outcome. */
export type Ruling = { status: "done" | "failed"; note?: string };

/** What one attempt leaves for the steps after it. No model rewrites any of it. */
export type Handoff = {
  /** The start of what the step was asked to do. */
  task?: string;
  cwd: string;
  /** The commit that the run began on, and the one that the step ended on. Null without git. */
  base: string | null;
  head: string | null;
  /** What this attempt changed, as git sees it: the first few hundred of `total`. Absent without git. */
  changed?: { files: FileChange[]; total: number };
  /** The agent's own word. */
  claim?: Result;
  check?: CheckResult;
  ruling?: Ruling;
  /** What an action found. */
  data?: unknown;
  tail?: Tail;
};

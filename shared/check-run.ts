import * as v from "valibot";
import type { Check } from "./check.ts";
import type { NamedCommand } from "./command.ts";
import { Title } from "./text.ts";
import type { Verdict } from "./verdict.ts";
import { type Code, OnWork } from "./work.ts";

/** `only` names checks, which then run whatever their paths. */
export const NewCheckRun = v.object({ ...OnWork.entries, only: v.optional(v.array(Title)) });
export type NewCheckRun = v.InferOutput<typeof NewCheckRun>;

/** One command in the copy. `passed` is there once it has ended by itself. */
export type CheckRunStep = NamedCommand & {
  minutes?: number;
  isSetup?: boolean;
  /** It has reached its time limit. Recorded before it is stopped. */
  isLate?: boolean;
  agent?: string;
  passed?: boolean;
  verdict?: string;
};

/** `finished` says that each check has given its verdict, not that they passed. */
export type CheckRunOutcome = "finished" | "failed" | "stopped" | "interrupted";

/** One pass of the checks over a work, merged into its base. */
export type CheckRun = Code & {
  id: string;
  steps: CheckRunStep[];
  /** What may make the result differ from that of a fresh clone. */
  notes: string[];
  outcome: CheckRunOutcome | null;
  /** Why it did not finish. */
  reason: string | null;
  startedAt: number;
  /** Set once its copy is gone. */
  endedAt: number | null;
};

export type StandingVerdict = Verdict & { whyStale?: string };

/** All that has been said of a work, and what has yet to be. */
export type Judgement = {
  code: Code;
  verdicts: StandingVerdict[];
  checks: (Check & { isCalledFor: boolean })[];
  /** Why the project's checks cannot run. */
  refusal?: string;
  run?: CheckRun;
};

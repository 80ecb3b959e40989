import * as v from "valibot";
import { Strategy } from "../landing.ts";
import { MAX_LIVE_AGENTS, MAX_ROWS } from "../limits.ts";
import { LaunchChoices } from "../preset.ts";
import { Budget } from "../settings.ts";
import { IdPrefix, Text, Title, Words } from "../text.ts";
import { Paths } from "../ticket.ts";

const Prose = v.optional(v.pipe(Text, v.trim()));

/** A completion contract. */
export const RowGoal = v.strictObject({
  outcome: v.pipe(Text, v.trim()),
  context: Prose,
  boundaries: Prose,
  constraints: Prose,
  /** Shell commands that must exit 0. By default, the project's checks. */
  verify: v.optional(v.array(Words)),
  /** The behaviour that they are to show. */
  behaviour: Prose,
  /** When to try again, when it is done, and when to give up. */
  iterate: Prose,
  finish: Prose,
  stop: Prose,
  /** A person's words, which allow a commit or a pull request. */
  authorization: Prose,
});
export type RowGoal = v.InferOutput<typeof RowGoal>;

/** Who takes the worker's role. */
export const Executor = v.pick(LaunchChoices, ["preset", "provider", "model", "mode", "headless"]);
export type Executor = v.InferOutput<typeof Executor>;

export const PlanRow = v.strictObject({
  id: Title,
  title: Title,
  dependsOn: v.optional(v.array(Title), () => []),
  goal: RowGoal,
  /** The files, folders and globs that it owns. */
  paths: v.optional(Paths),
  /** In place of the plan's. */
  ...Executor.entries,
  combo: v.optional(Title),
  /** Without one, confirming makes one. */
  ticket: v.optional(IdPrefix),
  /** A branch whose work it carries on, in place of a new worktree. */
  on: v.optional(Title),
  /** That work needs no worker, only checks and review. */
  isBuilt: v.optional(v.boolean()),
});
export type PlanRow = v.InferOutput<typeof PlanRow>;

/** What a person has decided. It goes into the goal and the review of the `rows` named, or of all. */
export const PlanDecision = v.strictObject({
  question: Text,
  answer: Text,
  rows: v.optional(v.array(Title)),
  /** Its entry in the record. */
  id: v.optional(v.string()),
});
export type PlanDecision = v.InferOutput<typeof PlanDecision>;

/** Only its form. One that cannot start yet can be a draft, and has problems. */
export const WavePlan = v.strictObject({
  name: Title,
  description: Prose,
  ...Executor.entries,
  /** Without one, a row runs its worker and then its verify commands. */
  combo: v.optional(Title),
  base: v.optional(Title),
  strategy: v.optional(Strategy),
  /** The most rows at work at once, below the limit on live agents. */
  concurrency: v.optional(v.pipe(v.number(), v.integer(), v.minValue(1), v.maxValue(MAX_LIVE_AGENTS))),
  /** For each run. */
  budget: v.optional(Budget),
  decisions: v.optional(v.array(PlanDecision)),
  rows: v.pipe(v.array(PlanRow), v.maxLength(MAX_ROWS, `it is over the limit of ${MAX_ROWS} rows`)),
});
export type WavePlan = v.InferOutput<typeof WavePlan>;

/** Why a plan cannot start or, with `isNote`, what to know before it does. Without `rows` it is the whole plan's. */
export type PlanProblem = { rows?: string[]; message: string; isNote?: boolean };

/** A row's provider or preset takes none of the plan's other choices. Empty leaves it to the worker role. */
export function executorOf(plan: WavePlan, row: PlanRow): Executor {
  const shared: Executor = (row.provider ?? row.preset) ? {} : plan;
  return {
    preset: row.preset ?? shared.preset,
    provider: row.provider ?? shared.provider,
    model: row.model ?? shared.model,
    mode: row.mode ?? shared.mode,
    headless: row.headless ?? shared.headless,
  };
}

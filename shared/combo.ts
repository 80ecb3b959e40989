import * as v from "valibot";
import { ACTION_NAMES, MAX_DIFF_KB } from "./action.ts";
import { Strategy } from "./landing.ts";
import { MAX_PATHS, MAX_STEPS } from "./limits.ts";
import { LaunchChoices } from "./preset.ts";
import { Budget, Positive } from "./settings.ts";
import { Text, Title } from "./text.ts";

export const MAX_ROUNDS = 10;
export const TAIL_CHARS = 2000;
const MAX_TAIL_CHARS = 100_000;

const wholeNumber = (from: number, to: number) =>
  v.pipe(v.number(), v.integer(), v.minValue(from), v.maxValue(to));

/** Where a step works: the run's tree, a copy that is thrown away, one that is applied back, or an empty folder. */
export const Tree = v.picklist(["run", "copy", "own", "empty"]);
export type Tree = v.InferOutput<typeof Tree>;

const agentSettings = {
  ...LaunchChoices.entries,
  tree: v.optional(Tree),
  /** The time limit. Waiting for a person or for a place does not count. */
  minutes: v.optional(Positive),
  tailChars: v.optional(wholeNumber(0, MAX_TAIL_CHARS)),
  /** A path to a list of files, folders and globs. It fails if it changes any other file. */
  files: v.optional(Title),
  /** It fails if it commits. */
  noCommit: v.optional(v.boolean()),
};

export const Fixer = v.strictObject(agentSettings);
export type Fixer = v.InferOutput<typeof Fixer>;

/** After a failure `fix` runs, then the run goes on from the step `from`: by default, the one that failed. */
export const OnFail = v.strictObject({
  fix: v.optional(Fixer),
  from: v.optional(Title),
  rounds: v.optional(wholeNumber(1, MAX_ROUNDS), 1),
  /** Once the rounds are spent, a person decides on what remains. Otherwise the run fails. */
  thenAsk: v.optional(v.boolean()),
});
export type OnFail = v.InferOutput<typeof OnFail>;

const common = {
  name: Title,
  /** A path such as `steps.NAME.data.list`. The step is skipped if what is there is empty or false. */
  when: v.optional(Title),
  onFail: v.optional(OnFail),
};

/** A path to a list. The step runs once for each of its entries, which is `{{item}}`. */
const each = v.optional(Title);

export const AgentStep = v.strictObject({
  kind: v.literal("agent"),
  ...common,
  each,
  ...agentSettings,
  /** A JSON Schema that the data of a `done` result must fit. */
  schema: v.optional(v.record(v.string(), v.unknown())),
  /** It judges the gathered diff, blind, and reports this in place of a `schema`. */
  review: v.optional(v.picklist(["findings", "mutations"])),
  /** It asks for one decision at a time, with a recommendation and its cost. Each answer goes into the record. */
  grills: v.optional(v.boolean()),
});
export type AgentStep = v.InferOutput<typeof AgentStep>;

export const BUILT_IN_CHECKS = {
  "project-checks": "The project's checks pass",
  "paths-changed": "These paths changed",
  "only-paths": "Nothing outside these paths changed",
  "ticket-unchanged": "The ticket and its dependencies are as they were",
};
export type BuiltInCheck = keyof typeof BUILT_IN_CHECKS;

export const CheckStep = v.strictObject({
  kind: v.literal("check"),
  ...common,
  command: v.optional(Text),
  builtin: v.optional(v.picklist(Object.keys(BUILT_IN_CHECKS) as BuiltInCheck[])),
  /** Files, folders and globs. By default, those that the ticket owns. */
  paths: v.optional(v.pipe(v.array(Title), v.maxLength(MAX_PATHS))),
  ...v.pick(Fixer, ["tree", "minutes", "tailChars"]).entries,
});
export type CheckStep = v.InferOutput<typeof CheckStep>;

export const ActionStep = v.strictObject({
  kind: v.literal("action"),
  ...common,
  action: v.picklist(ACTION_NAMES),
  /** A path to what it works on. */
  input: v.optional(Title),
  /** For `gather-diff`: a larger diff is refused. */
  maxKb: v.optional(wholeNumber(1, MAX_DIFF_KB)),
  /** For each command that it reruns. */
  minutes: v.optional(Positive),
  /** For `open-pr`. */
  draft: v.optional(v.boolean()),
  /** For `merge`. */
  strategy: v.optional(Strategy),
});
export type ActionStep = v.InferOutput<typeof ActionStep>;

export const ApprovalStep = v.strictObject({
  kind: v.literal("approval"),
  ...common,
  /** What the person is asked. */
  prompt: v.optional(Text),
});
export type ApprovalStep = v.InferOutput<typeof ApprovalStep>;

export const Member = v.variant(
  "kind",
  [AgentStep, CheckStep, ActionStep],
  ({ received }) => `a parallel group holds steps of the kind "agent", "check" or "action", not ${received}`,
);
export type Member = v.InferOutput<typeof Member>;

export const ParallelStep = v.strictObject({
  kind: v.literal("parallel"),
  ...common,
  steps: v.array(Member),
});
export type ParallelStep = v.InferOutput<typeof ParallelStep>;

export const Step = v.variant(
  "kind",
  [AgentStep, CheckStep, ActionStep, ApprovalStep, ParallelStep],
  ({ received }) => `a step's kind is "agent", "check", "action", "approval" or "parallel", not ${received}`,
);
export type Step = v.InferOutput<typeof Step>;

/** A step that does something itself. */
export type SingleStep = Exclude<Step, ParallelStep>;

export const membersOf = (step: Step): SingleStep[] => (step.kind === "parallel" ? step.steps : [step]);

/** Each group is followed by its members. */
export const everyStep = (steps: Step[]): Step[] =>
  steps.flatMap((step): Step[] => (step.kind === "parallel" ? [step, ...step.steps] : [step]));

const RESERVED = ["ticket", "diff", "item", "steps"];

/** Asked for at the start of a run. A prompt places it as `{{NAME}}`. */
export const Input = v.strictObject({
  name: v.pipe(
    Title,
    v.regex(/^[\p{L}\w-]+$/u, "an input's name has only letters, digits, _ and -"),
    v.check((name) => !RESERVED.includes(name), `an input cannot be named ${RESERVED.join(", ")}`),
  ),
  label: v.optional(Title),
  /** Without one, the input is required. */
  default: v.optional(Text),
});
export type Input = v.InferOutput<typeof Input>;

function repeatedName(named: { name: string }[]) {
  const seen = new Set<string>();
  return named.find(({ name }) => seen.size === seen.add(name).size)?.name;
}

/** Only its form. One that cannot run yet can be saved, and has problems. */
export const Combo = v.strictObject({
  name: Title,
  description: v.optional(Text),
  inputs: v.optional(
    v.pipe(
      v.array(Input),
      v.check(
        (inputs) => !repeatedName(inputs),
        ({ input }) => `two inputs have one name, "${repeatedName(input)}"`,
      ),
    ),
  ),
  /** For each run. */
  budget: v.optional(Budget),
  steps: v.pipe(
    v.array(Step),
    v.check((steps) => everyStep(steps).length <= MAX_STEPS, `it is over the limit of ${MAX_STEPS} steps`),
    v.check(
      (steps) => !repeatedName(everyStep(steps)),
      ({ input }) => `two steps have one name, "${repeatedName(everyStep(input))}"`,
    ),
  ),
});
export type Combo = v.InferOutput<typeof Combo>;

/** Why a combo cannot run, or with `isNote`, what to know before it does. Without `step` it is the whole combo's. */
export type Problem = { step?: string; message: string; isNote?: boolean };

export const Inputs = v.record(v.string(), Text);
export type Inputs = v.InferOutput<typeof Inputs>;

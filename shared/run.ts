import * as v from "valibot";
import type { ActionName, Offer, Rerun } from "./action.ts";
import type { Review } from "./agent-review.ts";
import { Combo, Inputs, type Step, type Tree } from "./combo.ts";
import type { Answered, Question } from "./grill.ts";
import type { Handoff } from "./handoff.ts";
import { LaunchChoices } from "./preset.ts";
import type { Result } from "./result.ts";
import { Budget } from "./settings.ts";
import { IdPrefix, Text, Title, Words } from "./text.ts";
import type { Usage } from "./usage.ts";
import { type Snapshot, Where } from "./worktree.ts";

export type RunState = "running" | "waiting" | "succeeded" | "failed" | "stopped" | "interrupted";
export type StepState = RunState | "pending" | "skipped";

export const ACTIVE_STATES = ["running", "waiting"] satisfies RunState[];
export const isActive = ({ state }: { state: StepState }) => state === "running" || state === "waiting";
export const hasPassed = ({ state }: { state: StepState }) => state === "succeeded" || state === "skipped";

/** How the reason begins when a run's reviewers reject the code. */
export const rejectionBy = (name: string) => `${name} rejects the code`;

const ofStart = { ticket: v.optional(IdPrefix), inputs: v.optional(Inputs) };

export const NewRun = v.strictObject({
  /** A saved combo's name, or a whole combo. */
  combo: v.lazy((input) => (typeof input === "string" ? Title : Combo)),
  ...ofStart,
  ...Where.entries,
  /** In place of the combo's. */
  budget: v.optional(Budget),
  /** As for an agent. */
  goAhead: v.optional(v.boolean()),
});
export type NewRun = v.InferOutput<typeof NewRun>;

export const PreviewRequest = v.strictObject({
  combo: Combo,
  step: Title,
  /** The prompt of the step's fixer. */
  ofFixer: v.optional(v.boolean()),
  ...ofStart,
});
export type PreviewRequest = v.InferOutput<typeof PreviewRequest>;

/** `step` may be left out while only one is meant. `attempt` makes sure that it is the one that was shown. */
export const OnStep = v.strictObject({ step: v.optional(Title), attempt: v.optional(v.string()) });
export type OnStep = v.InferOutput<typeof OnStep>;

export const Decision = v.strictObject({ ...OnStep.entries, note: v.optional(Text) });
export type Decision = v.InferOutput<typeof Decision>;

/** `message` replaces the draft, where approving leads to a commit. */
export const Approval = v.strictObject({
  ...Decision.entries,
  message: v.optional(Words),
});
export type Approval = v.InferOutput<typeof Approval>;

export const NewRuling = v.strictObject({ ...Decision.entries, status: v.picklist(["done", "failed"]) });
export type NewRuling = v.InferOutput<typeof NewRuling>;

export const Answer = v.pipe(
  v.strictObject({
    ...OnStep.entries,
    text: v.optional(Words),
    /** For a step that grills: the question that was shown. Any other is left open. */
    question: v.optional(v.string()),
    /** In place of a text: take that question's recommendation, or have no more questions. */
    accept: v.optional(v.boolean()),
    enough: v.optional(v.boolean()),
  }),
  v.check(
    ({ text, accept, enough }) => [text, accept, enough].filter(Boolean).length === 1,
    "give a text, accept or enough, and only one of them",
  ),
  v.check(({ accept, question }) => !accept || Boolean(question), "name the question that you accept"),
);
export type Answer = v.InferOutput<typeof Answer>;

export const Retry = v.strictObject({
  /** By default, what did not succeed. */
  from: v.optional(Title),
  /** Changes to that step, for this run only. */
  ...v.pick(LaunchChoices, ["prompt", "provider", "model", "mode"]).entries,
  command: v.optional(Text),
  /** Puts the files back as they were before that step. */
  restore: v.optional(v.boolean()),
  budget: v.optional(Budget),
});
export type Retry = v.InferOutput<typeof Retry>;

/** What a waiting attempt needs from a person. */
export type Need =
  | "approval"
  /** The agent reported `blocked`. */
  | "answers"
  /** Nothing more will come by itself: answer the agent, if it has one, or rule the step. */
  | "ruling"
  /** A dialog or an error, in the agent's terminal. */
  | "terminal"
  | "stalled"
  /** A model's command would run with more rights than its step had: allow it, or rule. */
  | "command"
  /** No reproduction bears a blocker out: confirm or dismiss it. */
  | "blocker"
  | "hand-back";

/** The label of the approval that takes a step's place when its rounds are spent. */
export const DESIGN_PROBLEM = "design problem";

export type RunEvent = { at: number; text: string };

/** One try at a step: for one entry of its list, or by its fixer. */
export type Attempt = {
  id: string;
  step: string;
  kind: Exclude<Step["kind"], "parallel">;
  action?: ActionName;
  rerun?: Rerun;
  /** An approval's, where it lets the run commit, push or merge. */
  offer?: Offer;
  isFix: boolean;
  /** Tells the attempts of one step apart, as a check's name does. */
  label?: string;
  /** A retry or a fix round has replaced it. */
  isSuperseded: boolean;
  state: StepState;
  /** What it waits for, or why it did not succeed. */
  reason?: string;
  need?: Need;
  isTakenOver: boolean;
  agent?: string;
  provider?: string;
  skill?: string;
  exitCode?: number | null;
  signal?: string | null;
  tree: Tree;
  cwd?: string;
  before?: Snapshot;
  after?: Snapshot;
  /** The exact text that the agent was given, a check's command, or an approval's question. */
  prompt?: string;
  /** The handoffs that it was given, each as the text that it got. For an approval, they are its evidence. */
  received: { attempt: string; text: string }[];
  /** The agent's latest, also while it runs. */
  result?: Result;
  /** Where its step grills: the question that waits for an answer, and those that have had one. */
  question?: Question;
  answers?: Answered[];
  /** Set when it ends. */
  handoff?: Handoff;
  /** What the engine did about its outcome. */
  decision?: string;
  events: RunEvent[];
  usage?: Usage;
  startedAt?: number;
  endedAt?: number;
  /** For a person or for a place, up to the start of any wait that it is in. */
  waitedMs: number;
  waitingSince?: number;
};

export type StepSummary = {
  name: string;
  kind: Step["kind"];
  state: StepState;
  need?: Need;
  /** Of its latest attempt, which may be its fixer's. */
  agent?: string;
  exitCode?: number | null;
  signal?: string | null;
  /** The fix rounds that it has used. */
  round?: number;
  /** A group's members. */
  steps?: StepSummary[];
};

/** Each member of a group stands in the group's place. */
export const singleSteps = (steps: StepSummary[]) => steps.flatMap((step) => step.steps ?? step);

export type RunStep = Omit<StepSummary, "steps"> & {
  /** The exact text that the agent was given, handoff included. */
  prompt?: string;
  output?: string;
  outputLabel?: NonNullable<Handoff["tail"]>["label"];
  result?: Result;
  steps?: RunStep[];
};

export type RunSummary = {
  id: string;
  name: string;
  state: RunState;
  since: number;
  /** What it waits for, or why it did not succeed. */
  reason?: string;
  /** No further step starts. It is `waiting` once those that had started have ended. */
  isPaused: boolean;
  /** The title of the work that it reviews, or the start of the task that it was given. */
  subject?: string;
  /** Reviewing is all that it does, or a part of it. */
  reviews?: "only" | "also";
  /** It failed because its reviewers reject the code. */
  isRejected?: boolean;
  ticket?: string;
  /** It is the run of one of this wave's rows. */
  wave?: string;
  /** It drafts this request. */
  request?: string;
  worktree?: string;
  startedAt: number;
  steps: StepSummary[];
  /** The attempts that are under way. */
  active: Pick<Attempt, "id" | "agent" | "need" | "isTakenOver">[];
};

export type Run = Omit<RunSummary, "steps"> & {
  steps: RunStep[];
  cwd: string;
  branch?: string;
  /** As it was at the start, with presets and roles filled in, and with what retries have changed. */
  combo: Combo;
  inputs: Inputs;
  budget?: Budget;
  usage: Usage;
  /** Oldest first. */
  attempts: Attempt[];
  /** Its latest merged findings. */
  review?: Review;
  /** What happened to the run as a whole. */
  events: RunEvent[];
};

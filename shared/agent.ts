import * as v from "valibot";
import type { Purpose } from "./command.ts";
import { LaunchChoices } from "./preset.ts";
import type { Result } from "./result.ts";
import { IdPrefix, Title } from "./text.ts";
import type { Usage } from "./usage.ts";
import { Where } from "./worktree.ts";

export type AgentState =
  | "queued"
  | "working"
  | "needs-input"
  | "stalled"
  | "error"
  /** It exited 0, or its turn ended. This says nothing about the work. */
  | "finished"
  | "stopped"
  | "interrupted";

export const NewAgent = v.strictObject({
  ...LaunchChoices.entries,
  name: v.optional(Title),
  ticket: v.optional(IdPrefix),
  /** Starts even if the ticket is blocked, or shares paths with another live ticket. */
  goAhead: v.optional(v.boolean()),
  ...Where.entries,
});
export type NewAgent = v.InferOutput<typeof NewAgent>;

export const Continuation = v.strictObject({
  ...v.pick(LaunchChoices, ["model", "mode", "headless"]).entries,
  provider: Title,
});
export type Continuation = v.InferOutput<typeof Continuation>;

/** `resetsAt` is null if the CLI named no time. */
export type UsageLimit = { at: number; resetsAt: number | null };

export type Agent = {
  id: string;
  name: string;
  provider: string;
  model?: string;
  mode?: string;
  headless: boolean;
  /** Set for a shell command that Muster runs. */
  purpose?: Purpose;
  state: AgentState;
  /** When the state began. */
  since: number;
  /** The question that it asks, or what went wrong. */
  reason?: string;
  /** From acceptance until exit. */
  alive: boolean;
  exitCode: number | null;
  signal: string | null;
  pid: number | null;
  cwd: string;
  ticket?: string;
  run?: string;
  /** Agents of one run that work side by side have different lanes. */
  lane?: number;
  worktree?: string;
  branch?: string;
  /** What did not go as asked when its worktree was made. */
  notes?: string[];
  result?: Result;
  /** The agent whose work it took over. */
  continues?: string;
  /** Absent until it has worked, and for a shell. */
  usage?: Usage;
  /** Of a budget. */
  warning?: string;
  limit?: UsageLimit;
  retryAt?: number;
  startedAt: number;
};

export const isBusy = ({ state }: Pick<Agent, "state">) => state === "queued" || state === "working";

export const isAtWork = ({ state }: Pick<Agent, "state">) => state === "working" || state === "stalled";

/** "exit 1" or "signal SIGKILL"; undefined until the process has ended. */
export function describeExit({ exitCode, signal }: Pick<Agent, "exitCode" | "signal">) {
  if (signal) return `signal ${signal}`;
  return exitCode === null ? undefined : `exit ${exitCode}`;
}

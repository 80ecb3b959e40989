import { type AgentState, describeExit } from "../../shared/agent.ts";
import type { Result } from "../../shared/result.ts";
import { headline } from "../../shared/text.ts";
import type { Ending, Signal } from "../terminals/protocol.ts";
import type { AgentRow } from "./queries.ts";
import { beginsTurn, withReport } from "./status/reports.ts";
import { usageLimitIn } from "./status/usage-limit.ts";

type Standing = Pick<AgentRow, "state" | "since" | "reason" | "limit" | "retryAt" | "isShell">;

const REASON_CHARS = 300;
const SIGNAL_LAG_MS = 5000;
const squeezed = (text: string | null) => text?.replace(/\s/g, "");

/** `since` stays while the same thing is said, however it is wrapped, so that one event is announced once. */
export function become(from: Standing, state: AgentState, at: number, said: string | null = null) {
  const limit = state === "error" && said && !from.isShell ? usageLimitIn(said, at) : undefined;
  const label = limit && !/usage limit/i.test(said ?? "") ? "Usage limit: " : "";
  const reason = said && headline(label + said, REASON_CHARS);
  const isSame = from.state === state && squeezed(from.reason) === squeezed(reason);
  if (isSame) return { state, reason: from.reason, since: from.since };
  const worksAgain = state === "working" || state === "finished";
  return {
    state,
    reason,
    since: at,
    ...(limit && { limit }),
    ...(worksAgain && { limit: null, retryAt: null }),
  };
}

/** A signal has the time at which the host read it. By then a quick turn may have reported, and it began before that. */
function turnStart({ state, since, turnAt }: AgentRow, at: number, result: Result | undefined) {
  const isOfTurn = result && (turnAt === null || (state === "finished" && result.at > since));
  return isOfTurn && at - result.at < SIGNAL_LAG_MS ? Math.min(at, result.at) : at;
}

/** A turn's start is recorded at once, since it may be over before the agent is next looked at. */
export function afterSignal(agent: AgentRow, { seq, at, text }: Signal, result?: Result): AgentRow {
  const reports = withReport(agent.reports, text);
  const turn = beginsTurn(agent.reports, reports) && {
    ...become(agent, "working", at),
    dialog: null,
    turnAt: turnStart(agent, at, result),
  };
  return { ...agent, ...turn, reports, signalSeq: seq };
}

export function afterEnding(
  agent: AgentRow,
  ending: Ending,
  result: Result | undefined,
  failingLine?: string,
) {
  const exit = ending.kind === "exited" ? { exitCode: ending.exitCode, signal: ending.signal } : {};
  const to = (state: AgentState, reason?: string | null) => ({
    ...become(agent, state, ending.at, reason),
    ...exit,
    alive: false,
    dialog: null,
    wasResting: agent.state === "finished",
  });
  if (agent.stoppedBy === "person") return to("stopped");
  if (agent.stoppedBy === "merge") return to("finished", "Its work was merged");
  if (agent.stoppedBy === "shutdown") return to("interrupted", "Muster was stopped");
  if (agent.stoppedBy === "budget") return to("interrupted", agent.warning);
  if (ending.kind === "lost") return to("interrupted", "The terminal host or the machine ended while it ran");
  if (ending.kind === "unstarted") return to("error", ending.reason);
  if (agent.stoppedBy === "run") {
    if (result?.status === "failed") return to("error", "Reported failure");
    return to(result?.status === "done" ? "finished" : "stopped");
  }
  if (ending.exitCode === 0) return to("finished");
  return to("error", [`Ended with ${describeExit(ending)}`, failingLine].filter(Boolean).join(": "));
}

/** Whether the agent has begun no turn since it gave this result. */
export const stillStands = (result: Result, { turnAt }: Pick<AgentRow, "turnAt">) =>
  (turnAt ?? 0) <= result.at;

export function describeResult({ status, summary, questions }: Result) {
  const words = headline((status === "blocked" && questions[0]) || summary);
  return `Reported ${status}${words && `: ${words}`}`;
}

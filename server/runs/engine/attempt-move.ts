import { describeExit, isBusy } from "../../../shared/agent.ts";
import { CHECK_MINUTES } from "../../../shared/check.ts";
import type { Result } from "../../../shared/result.ts";
import { DESIGN_PROBLEM, type Need, type RunState } from "../../../shared/run.ts";
import { headline } from "../../../shared/text.ts";
import type { AgentRow } from "../../agents/queries.ts";
import { describeResult, stillStands } from "../../agents/state.ts";
import { answerTo, questionOf } from "../prompts/questions.ts";
import { type AttemptRow, rerunOf, workedMs } from "../queries.ts";
import type { Position, Working } from "./position.ts";

export type Outcome = { state: Exclude<RunState, "running" | "waiting">; reason?: string };

/** With a need it waits for a person. A queued one waits for a place. */
export type Wait = { kind: "wait"; need?: Need; reason?: string; isQueued?: boolean };

export type AttemptMove =
  | Wait
  /** Carries out a built-in check or an action. Each is safe to repeat after a restart. */
  | { kind: "perform" }
  | { kind: "remind" }
  /** Gives the agent the answer that is on record. */
  | { kind: "tell" }
  | { kind: "cut-short"; why: string }
  | { kind: "stop-agent"; by: "person" | "run" }
  | ({ kind: "finish" } & Outcome);

// After its result an agent may finish its turn. One that cannot say when it has gets less time.
const TURN_END_MS = 30_000;
const UNSEEN_TURN_END_MS = 2000;
// How long an agent may take to act on its reminder.
const REMINDER_MS = 15_000;
// A crash may come between the note that an answer is being told and the telling.
const TELLINGS = 2;
// Room for the blockers that a design problem names.
const PROBLEM_CHARS = 500;

const GOES_ON: Wait = { kind: "wait" };
const waitFor = (need: Need, reason: string): Wait => ({ kind: "wait", need, reason });
const TAKEN_OVER = waitFor("hand-back", "Taken over. The run goes on when it is handed back");

function ruledOutcome({ ruling, definition }: AttemptRow): Outcome | undefined {
  if (!ruling) return undefined;
  if (ruling.status === "done") return { state: "succeeded" };
  const word = definition.kind === "approval" ? "Rejected" : "Ruled failed";
  return { state: "failed", reason: [word, headline(ruling.note ?? "")].filter(Boolean).join(": ") };
}

const lacksResult = ({ attempt: { definition }, result }: Working, agent: AgentRow) =>
  !result && (agent.hasMcp || (definition.kind === "agent" && definition.schema !== undefined));

const withDataErrors = (why: string, { dataErrors }: AttemptRow) =>
  dataErrors ? `${why}. Its data was refused: ${headline(dataErrors)}` : why;

function outcomeOf(working: Working, agent: AgentRow): Outcome {
  const { attempt, result } = working;
  // The signal with which the engine ends an agent is no news.
  const exit = agent.stoppedBy === "run" ? undefined : describeExit(agent);
  const ended = (state: Outcome["state"], why: string) => ({
    state,
    reason: exit ? `${why} (${exit})` : why,
  });
  if (attempt.cutShort) return { state: "failed", reason: attempt.cutShort };
  if (agent.state === "interrupted") return { state: "interrupted", reason: agent.reason ?? undefined };
  if (agent.stoppedBy === "person") return ended("stopped", "Stopped before it finished");
  if (result && result.status !== "done") return ended("failed", describeResult(result));
  if (agent.state === "error") return { state: "failed", reason: agent.reason ?? undefined };
  if (lacksResult(working, agent))
    return ended("failed", withDataErrors("Ended without reporting a result", attempt));
  return { state: "succeeded" };
}

/** An agent that is quiet without a result is reminded once, and then needs a person. */
function whenQuiet({ attempt }: Working, agent: AgentRow, now: number): AttemptMove {
  const { remindedAt } = attempt;
  if (agent.hasMcp && remindedAt === null) return { kind: "remind" };
  if (remindedAt !== null && agent.since <= remindedAt && now < remindedAt + REMINDER_MS) return GOES_ON;
  return waitFor("ruling", withDataErrors("Its turn ended without a result", attempt));
}

const turnEndOf = (result: Result, agent: AgentRow) =>
  result.at + (agent.hasSignals || agent.headless ? TURN_END_MS : UNSEEN_TURN_END_MS);

/** For an agent that has reported `blocked` and has begun no turn since. */
function whenBlocked(working: Working, agent: AgentRow, result: Result, now: number): AttemptMove {
  const question = questionOf(working);
  if (!question) return waitFor("answers", describeResult(result));
  const toldAt = answerTo(working.attempt, question)?.toldAt;
  if (!toldAt) return waitFor("answers", headline(question.text));
  // Typed into the turn that asked, an answer would begin none, and so could not be seen to arrive.
  const isAsking = isBusy(agent) && (toldAt.length > 0 || now < turnEndOf(result, agent));
  if (isAsking || now < (toldAt.at(-1) ?? 0) + REMINDER_MS) return GOES_ON;
  if (toldAt.length < TELLINGS) return { kind: "tell" };
  return waitFor("ruling", "Your answer is recorded, but its agent has not taken it up. Tell it again");
}

function afterExit(working: Working, agent: AgentRow, { run }: Position, now: number): AttemptMove {
  const { attempt, result } = working;
  const ruled = ruledOutcome(attempt);
  const mayWait = !ruled && !run.stopRequested && !attempt.cutShort;
  if (mayWait && attempt.isTakenOver) return TAKEN_OVER;
  if (mayWait && agent.state === "finished") {
    if (result?.status === "blocked") return whenBlocked(working, agent, result, now);
    // Only a conversation that can be continued can be reminded. Whether there is one is known once it is counted.
    const isQuiet = !result && agent.hasMcp && agent.headless;
    if (isQuiet && !agent.isCounted) return GOES_ON;
    if (isQuiet && agent.session !== null) return whenQuiet(working, agent, now);
  }
  const outcome = ruled ?? outcomeOf(working, agent);
  const wasWaiting = run.stopRequested && outcome.state === "failed" && agent.state === "finished";
  return { kind: "finish", ...(wasWaiting ? { state: "stopped" } : outcome) };
}

function limitReached({ attempt }: Working, { overBudget }: Position, now: number) {
  const { definition } = attempt;
  const named = "minutes" in definition ? definition.minutes : undefined;
  const minutes = named ?? (definition.kind === "check" ? CHECK_MINUTES : undefined);
  const isLate = minutes !== undefined && workedMs(attempt, now) - attempt.earlierMs > minutes * 60_000;
  return isLate && !attempt.isTakenOver ? `It has reached its time limit of ${minutes} min` : overBudget;
}

function whileAlive(working: Working, agent: AgentRow, position: Position, now: number): AttemptMove {
  const { attempt, result } = working;
  if (agent.stoppedBy) return GOES_ON;
  if (position.run.stopRequested) return { kind: "stop-agent", by: "person" };
  if (attempt.ruling || attempt.cutShort) return { kind: "stop-agent", by: "run" };

  // What a person set it to do during a take-over is not cut off for an earlier result.
  const isOnLaterWork =
    attempt.handedBackAt !== null && result && !stillStands(result, agent) && agent.state !== "finished";
  if (result && result.status !== "blocked" && !attempt.isTakenOver && !isOnLaterWork) {
    const turnEnded = !agent.headless && agent.state !== "working" && agent.since >= result.at;
    return turnEnded || now >= turnEndOf(result, agent) ? { kind: "stop-agent", by: "run" } : GOES_ON;
  }
  const why = limitReached(working, position, now);
  if (why && (isBusy(agent) || agent.state === "stalled")) return { kind: "cut-short", why };
  if (agent.state === "needs-input" || agent.state === "error")
    return waitFor("terminal", agent.reason ?? "It needs input");
  if (attempt.isTakenOver) return TAKEN_OVER;
  // A headless agent takes its answers once it has exited.
  if (result && !agent.headless && stillStands(result, agent))
    return whenBlocked(working, agent, result, now);
  if (agent.state === "stalled") return waitFor("stalled", agent.reason ?? "It has stalled");
  if (agent.state === "queued" && agent.reason) return { kind: "wait", reason: agent.reason, isQueued: true };
  return isBusy(agent) || agent.headless ? GOES_ON : whenQuiet(working, agent, now);
}

function withoutAgent({ attempt }: Working, { run }: Position): AttemptMove {
  const { definition, question, label } = attempt;
  const outcome = ruledOutcome(attempt) ?? (run.stopRequested ? { state: "stopped" as const } : undefined);
  if (outcome) return { kind: "finish", ...outcome };
  if (definition.kind === "approval")
    return waitFor(
      "approval",
      headline(question ?? "", label === DESIGN_PROBLEM ? PROBLEM_CHARS : undefined) || "Waits for approval",
    );
  if (definition.kind === "check" && definition.builtin === "project-checks")
    return waitFor("ruling", "The project has no checks. Check the work yourself, and rule on the step");
  const rerun = rerunOf(attempt);
  if (rerun?.command !== undefined)
    return waitFor(
      "command",
      `A model wrote this command, and it would run with more rights than its step had: ${headline(rerun.command)}`,
    );
  if (rerun)
    return waitFor(
      "blocker",
      `No reproduction bears this blocker out${label ? ` (${label})` : ""}. Confirm or dismiss it`,
    );
  return { kind: "perform" };
}

/** What an attempt that has begun needs next. */
export function attemptMove(working: Working, position: Position, now: number): AttemptMove {
  const { agent } = working;
  if (!agent) return withoutAgent(working, position);
  return agent.alive ? whileAlive(working, agent, position, now) : afterExit(working, agent, position, now);
}

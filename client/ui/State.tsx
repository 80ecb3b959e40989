import { type Agent, type AgentState, describeExit } from "../../shared/agent.ts";
import { isActive, type Need, type RunSummary, type StepState } from "../../shared/run.ts";

export type Tone = "error" | "input" | "stalled" | "working" | "ok" | "ended" | "waiting";
export type Look = { tone: Tone; word: string };

const RING = "M6 2a4 4 0 1 0 0 8a4 4 0 1 0 0-8";
const SHAPES: Record<Tone, { stroke: string; fill?: string }> = {
  error: { stroke: "M2.5 2.5l7 7m0-7l-7 7" },
  input: { stroke: "", fill: "M6 .5L11.5 6L6 11.5L.5 6z" },
  stalled: { stroke: RING, fill: "M6 2a4 4 0 0 0 0 8z" },
  working: { stroke: RING, fill: RING },
  ok: { stroke: "M2 6.5l2.7 2.7L10 3" },
  ended: { stroke: "M3 3h6v6H3z" },
  waiting: { stroke: RING },
};

/** Each state has a shape of its own, so that colour is never the only sign. */
export const Mark = (props: { tone: Tone }) => (
  <svg class="mark" viewBox="0 0 12 12" data-tone={props.tone} aria-hidden="true">
    <path d={SHAPES[props.tone].fill} fill="currentColor" />
    <path
      d={SHAPES[props.tone].stroke}
      fill="none"
      stroke="currentColor"
      stroke-width="1.5"
      stroke-linecap="round"
      stroke-linejoin="round"
    />
  </svg>
);

export const State = (props: { look: Look }) => (
  <span class="state" data-tone={props.look.tone}>
    <Mark tone={props.look.tone} />
    {props.look.word}
  </span>
);

const AGENT_LOOKS: Record<AgentState, Look> = {
  queued: { tone: "waiting", word: "Queued" },
  working: { tone: "working", word: "Working" },
  "needs-input": { tone: "input", word: "Needs input" },
  stalled: { tone: "stalled", word: "Stalled" },
  error: { tone: "error", word: "Error" },
  finished: { tone: "ok", word: "Finished" },
  stopped: { tone: "ended", word: "Stopped" },
  interrupted: { tone: "error", word: "Interrupted" },
};

export function agentLook(agent: Agent): Look {
  const look = AGENT_LOOKS[agent.state];
  if (agent.limit && agent.state === "error") return { ...look, word: "Usage limit" };
  const exit = describeExit(agent);
  // A run ends its own agents once they have reported, and how it did so is no news.
  const gaveUp = agent.run !== undefined && agent.result?.status === "failed";
  const isNews = !gaveUp && (agent.state !== "finished" || agent.exitCode === 0);
  return exit && isNews ? { ...look, word: `${look.word}, ${exit}` } : look;
}

export const RUN_LOOKS: Record<StepState, Look> = {
  pending: { tone: "waiting", word: "Not started" },
  skipped: { tone: "waiting", word: "Skipped" },
  running: { tone: "working", word: "Running" },
  waiting: { tone: "input", word: "Needs you" },
  succeeded: { tone: "ok", word: "Succeeded" },
  failed: { tone: "error", word: "Failed" },
  stopped: { tone: "ended", word: "Stopped" },
  interrupted: { tone: "error", word: "Interrupted" },
};

/** A pause shows once the steps that had started have ended, and nothing else is asked. */
export function runLook({
  state,
  isPaused,
  active,
  isRejected,
}: Pick<RunSummary, "state" | "isPaused" | "active" | "isRejected">): Look {
  if (isRejected) return { ...RUN_LOOKS.failed, word: "Rejected" };
  // One member of a group may wait for a person while the others work.
  if (active.some(({ need }) => need)) return RUN_LOOKS.waiting;
  if (isPaused && state === "running") return { ...RUN_LOOKS.running, word: "Pausing" };
  return isPaused && state === "waiting" ? { tone: "ended", word: "Paused" } : RUN_LOOKS[state];
}

export function stepLook(step: { state: StepState; need?: Need; isTakenOver?: boolean }): Look {
  if (!isActive(step)) return RUN_LOOKS[step.state];
  if (step.isTakenOver || step.need === "hand-back") return { tone: "input", word: "Taken over" };
  return step.need === "stalled" ? AGENT_LOOKS.stalled : RUN_LOOKS[step.state];
}

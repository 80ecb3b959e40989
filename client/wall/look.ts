import type { Agent } from "../../shared/agent.ts";
import { type RunSummary, singleSteps } from "../../shared/run.ts";
import type { Project } from "../api/project.ts";
import { agentLook, type Look, stepLook } from "../ui/State.tsx";

/** An agent's state, except where it would belie its step: a quiet agent is not done, and one ruled done is. */
export function lookIn(run: RunSummary | undefined, agent: Agent): Look {
  const attempt = run?.active.find((attempt) => attempt.agent === agent.id);
  if (attempt?.need && agent.state === "finished") return stepLook({ ...attempt, state: "waiting" });
  const step =
    agent.state === "stopped" && singleSteps(run?.steps ?? []).find((step) => step.agent === agent.id);
  return step && step.state === "succeeded" ? stepLook(step) : agentLook(agent);
}

export const lookOf = (project: Project, agent: Agent) => lookIn(project.runs.get(agent.run), agent);

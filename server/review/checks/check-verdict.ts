import { describeExit } from "../../../shared/agent.ts";
import type { NamedCommand } from "../../../shared/command.ts";
import type { Evidence } from "../../../shared/verdict.ts";
import type { AgentRow } from "../../agents/queries.ts";
import type { NewVerdict } from "../../record/verdicts.ts";

/** One that was stopped, interrupted or never started says nothing about the code. */
export const hasEndedByItself = (agent: AgentRow) =>
  !agent.alive && !agent.stoppedBy && describeExit(agent) !== undefined;

export function checkVerdict(
  { name, command, folder }: NamedCommand,
  agent: AgentRow,
  evidence: Pick<Evidence, "tail" | "run">,
): NewVerdict {
  const passed = agent.exitCode === 0;
  return {
    kind: "check",
    by: name,
    passed,
    summary: `${passed ? "Passed" : "Failed"} with ${describeExit(agent)}`,
    evidence: { agent: agent.id, command, folder, exitCode: agent.exitCode, ...evidence },
  };
}

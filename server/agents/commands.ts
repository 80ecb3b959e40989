import type { Agent } from "../../shared/agent.ts";
import type { Purpose } from "../../shared/command.ts";
import { MUSTER } from "../../shared/history.ts";
import type { LaunchChoices } from "../../shared/preset.ts";
import type { Writer } from "../store/history.ts";
import { acceptAgent, planAgent } from "./accept.ts";
import type { Project } from "./project.ts";
import { syncedAgent } from "./sync.ts";

export const asShell = (command: string): LaunchChoices => ({
  provider: "shell",
  headless: true,
  prompt: command,
});

export type NewCommand = { purpose: Purpose; name: string; command: string; cwd: string; worktree?: string };

/** Runs a shell command in a terminal of its own. `alongside` writes in the transaction that accepts it. */
export async function startCommand(
  project: Project,
  { command, ...details }: NewCommand,
  alongside?: (writer: Writer, agent: string) => void,
): Promise<Agent> {
  const plan = await planAgent(project, asShell(command));
  const accept = (writer: Writer) => {
    const agent = acceptAgent(writer, project, plan, details);
    alongside?.(writer, agent);
    return agent;
  };
  const id = await project.store.write(MUSTER, accept, { durable: true });
  return syncedAgent(project, id);
}

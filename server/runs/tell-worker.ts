import type { Agent } from "../../shared/agent.ts";
import { MusterError } from "../../shared/error.ts";
import { withoutControls } from "../../shared/text.ts";
import type { Work } from "../../shared/work.ts";
import { sendToAgent } from "../agents/control.ts";
import type { Project } from "../agents/project.ts";
import { agentRow } from "../agents/queries.ts";
import { resumeAgent } from "./carry-on.ts";

/** Gives one message to whoever does the work. It must start with Muster's own words. */
export function tellWorker(project: Project, { agent, title }: Work, message: string): Promise<Agent> {
  if (!agent) throw new MusterError("refused", `No agent has worked on "${title}". Start one there first.`);
  const text = withoutControls(message);
  return project.store.read((db) => agentRow(db, agent)).alive
    ? sendToAgent(project, agent, { text, mayAnswer: false })
    : resumeAgent(project, agent, text);
}

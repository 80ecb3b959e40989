import type { Agent } from "../../../shared/agent.ts";
import { MusterError } from "../../../shared/error.ts";
import { isActive } from "../../../shared/run.ts";
import { CLOSED_STATUSES } from "../../../shared/ticket.ts";
import type { Work } from "../../../shared/work.ts";
import { sendToAgent } from "../../agents/control.ts";
import type { Project } from "../../agents/project.ts";
import { compose } from "../../agents/prompt.ts";
import { type AgentRow, agentRow } from "../../agents/queries.ts";
import { startAgent } from "../../agents/start.ts";
import { treeFor } from "../../agents/trees/trees.ts";
import { ticketIfAny } from "../../record/ticket-queries.ts";
import type { Db } from "../../store/database.ts";
import { attemptOfAgent, runRow } from "../queries.ts";
import { resumeAgent } from "./carry-on.ts";

/** A step that has ended cannot take a message, so a new agent does. */
function canGoOn(db: Db, agent: AgentRow) {
  if (!agent.run) return true;
  const attempt = attemptOfAgent(db, agent.id);
  if (attempt && isActive(attempt)) return true;
  const { name, state } = runRow(db, agent.run);
  if (state !== "running") return false;
  throw new MusterError(
    "refused",
    `Nothing was sent: the run "${name}" is at work there. Wait for it, or pause it.`,
  );
}

function startAnew(project: Project, work: Work, last: AgentRow | undefined, prompt: string) {
  const ticket = project.store.read((db) => ticketIfAny(db, work.ticket));
  const isFree = ticket?.owner === null && !CLOSED_STATUSES.includes(ticket.status);
  const choices = last
    ? { provider: last.provider, model: last.model ?? undefined, mode: last.mode ?? undefined }
    : ({ role: "worker" } as const);
  const where = { on: work.key, base: work.baseBranch };
  // A person gave the go-ahead when the work began.
  return startAgent(project, {
    ...choices,
    ...where,
    name: work.title,
    prompt,
    ...(isFree && { ticket: ticket.id, goAhead: true }),
  });
}

/** Gives one message to whoever does the work, who is resumed or started if need be. It must start with Muster's own words. */
export async function tellWorker(project: Project, work: Work, message: string): Promise<Agent> {
  const text = compose(message);
  const { agent: id } = work;
  const agent = id === undefined ? undefined : project.store.read((db) => agentRow(db, id));
  if (!agent || !project.store.read((db) => canGoOn(db, agent))) return startAnew(project, work, agent, text);
  if (agent.alive) return sendToAgent(project, agent.id, { text, mayAnswer: false });
  // Its worktree may have been removed since.
  await treeFor(project, work);
  return resumeAgent(project, agent.id, text);
}

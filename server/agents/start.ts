import type { Agent, NewAgent } from "../../shared/agent.ts";
import { MusterError } from "../../shared/error.ts";
import { PERSON } from "../../shared/history.ts";
import { headline } from "../../shared/text.ts";
import { canBeBriefed } from "../providers/command.ts";
import { releaseDeadOwners, startOnTicket } from "../record/claims.ts";
import { ticketRow } from "../record/ticket-queries.ts";
import type { Db } from "../store/database.ts";
import type { Writer } from "../store/history.ts";
import { worktreeRow } from "../worktrees/queries.ts";
import { acceptAgent, planAgent } from "./accept.ts";
import { briefingOn } from "./briefing.ts";
import type { Project } from "./project.ts";
import { promptAlone, ticketPrompt } from "./prompt.ts";
import { syncedAgent } from "./sync.ts";
import { type Site, startAt } from "./trees/trees.ts";

const NAME_CHARS = 60;

export async function startAgent(project: Project, request: NewAgent): Promise<Agent> {
  const plan = await planAgent(project, request);
  if (plan.headless && plan.prompt === "" && !request.ticket) {
    throw new MusterError("invalid", "A headless agent needs a prompt or a ticket.");
  }
  const ticketIn = (db: Db) => (request.ticket === undefined ? undefined : ticketRow(db, request.ticket));
  const onTicket = project.store.read(ticketIn);
  const name =
    request.name ??
    onTicket?.title ??
    request.preset ??
    (headline(plan.prompt, NAME_CHARS) || plan.provider.name);
  await project.host();

  const accept = (writer: Writer, { cwd, worktree, base }: Site) => {
    releaseDeadOwners(writer);
    const ticket = ticketIn(writer.db);
    const prompt =
      ticket && canBeBriefed(plan.provider, plan.headless)
        ? ticketPrompt(briefingOn(writer.db, ticket.id), plan.skill?.text ?? plan.prompt, plan.hasMcp)
        : promptAlone(plan, cwd);
    if (worktree) writer.update("worktree", worktreeRow(writer.db, worktree), { baseBranch: base });
    const id = acceptAgent(writer, project, { ...plan, prompt }, { name, ticket: ticket?.id, cwd, worktree });
    if (ticket) startOnTicket(writer, ticket, { id }, request.goAhead);
    return id;
  };
  const id = await startAt(project, request, { name, ticket: onTicket?.id }, (site) =>
    project.store.write(PERSON, (writer) => accept(writer, site), { durable: true }),
  );
  return syncedAgent(project, id);
}

import type { Agent, Continuation } from "../../../shared/agent.ts";
import { MusterError } from "../../../shared/error.ts";
import { PERSON } from "../../../shared/history.ts";
import { CLOSED_STATUSES } from "../../../shared/ticket.ts";
import { NO_USAGE } from "../../../shared/usage.ts";
import { acceptAgent, type Plan, planAgent, queuedAnew } from "../../agents/accept.ts";
import { sendToAgent } from "../../agents/control.ts";
import type { Project } from "../../agents/project.ts";
import { type AgentRow, agentRow, getAgent, neverRan, successorOf, taskOf } from "../../agents/queries.ts";
import { heldUntil } from "../../agents/queue.ts";
import { budgetStanding } from "../../agents/spending/budgets.ts";
import { syncAgent, syncedAgent } from "../../agents/sync.ts";
import { readTail } from "../../agents/tail/read-tail.ts";
import { userSettings } from "../../config/settings.ts";
import { canBeBriefed, canResume } from "../../providers/command.ts";
import { takeTicket } from "../../record/claims.ts";
import { ticketIfAny } from "../../record/ticket-queries.ts";
import type { Writer } from "../../store/history.ts";
import { waitFor } from "../../store/project-store.ts";
import { GO_ON, goOnBrief, takeOverBrief } from "../prompts/brief.ts";
import { withReviewCopy } from "../reviewers/review-copies.ts";
import { inheritAttempt } from "./reopen.ts";

// A CLI's clock and the vendor's may differ a little.
const RESET_MARGIN_MS = 2000;
const COUNT_MS = 10_000;

/** Gives `heir` the claim, and the place in its run, that `old` has or had. */
function inherit(writer: Writer, project: Project, old: AgentRow, heir: string) {
  const { db } = writer;
  const successor = successorOf(db, old.id);
  if (successor && successor.id !== heir)
    throw new MusterError("refused", `"${old.name}" was continued by ${successor.id}. Use that one.`);
  if (old.run) return inheritAttempt(writer, project, old, heir);
  const ticket = ticketIfAny(db, old.ticket);
  if (!ticket || CLOSED_STATUSES.includes(ticket.status)) return;
  if (ticket.owner === old.id) writer.update("ticket", ticket, { owner: heir });
  else takeTicket(writer, ticket, { id: heir });
}

/** What an agent has left behind, read before anything is changed. */
async function leftBy(project: Project, id: string) {
  const { agent, result, task } = project.store.read((db) => ({
    agent: agentRow(db, id),
    result: getAgent(db, id).result,
    task: taskOf(db, id),
  }));
  return { agent, result, task, tail: await readTail(project, agent) };
}

const choicesOf = ({ provider, model, mode, headless }: AgentRow) => ({
  provider,
  headless,
  model: model ?? undefined,
  mode: mode ?? undefined,
});

/** Starts an ended agent again, under its own id. One that is queued goes ahead at once. `message` is what it is told. */
export async function resumeAgent(project: Project, prefix: string, message?: string): Promise<Agent> {
  const { id, state, usage } = project.store.read((db) => getAgent(db, prefix));
  if (state === "queued") {
    await project.store.write(PERSON, (writer) =>
      writer.update("agent", agentRow(writer.db, id), { skipsQueue: true }),
    );
    return syncedAgent(project, id);
  }
  // Its conversation is known by then.
  await waitFor(
    project.store,
    (db) => [agentRow(db, id)].find((row) => row.alive || row.isCounted),
    COUNT_MS,
  );
  const left = await leftBy(project, id);
  const { agent: old, task } = left;
  const stillRuns = () =>
    new MusterError("refused", `"${old.name}" is still running. Type into it, or stop it first.`);
  if (old.alive) throw stillRuns();
  const budget = budgetStanding(userSettings(project.home), usage ?? NO_USAGE, NO_USAGE);
  if (budget?.isSpent)
    throw new MusterError(
      "refused",
      `"${old.name}": ${budget.words}. Raise the budget on the Usage screen, then resume it.`,
    );
  const plan = await planAgent(project, choicesOf(old));
  // What came with a repository is no command to run, and no conversation of this user's.
  if (old.driver !== project.id)
    throw new MusterError(
      "refused",
      `"${old.name}" was started by another Muster, or in another folder. Start a new agent.`,
    );
  const session = old.session !== null && canResume(plan.provider, old.headless) ? old.session : null;

  const resume = (writer: Writer) => {
    const row = agentRow(writer.db, id);
    if (row.alive || row.attempt !== old.attempt) throw stillRuns();
    const isUnbriefed =
      neverRan(old) ||
      !canBeBriefed(plan.provider, old.headless) ||
      (!task && !old.ticket && old.turnAt === null);
    const goOn = () =>
      old.wasResting && !old.run && !old.headless ? "" : goOnBrief(writer.db, row, plan.hasMcp);
    const anew = () => (isUnbriefed ? task : takeOverBrief(writer.db, left, plan.hasMcp, message));
    const prompt = session ? (message ?? goOn()) : anew();
    inherit(writer, project, row, id);
    writer.update("agent", row, {
      ...queuedAnew(writer),
      attempt: row.attempt + 1,
      task,
      prompt,
      session,
      counted: session ? row.counted : {},
      skipsQueue: row.limit !== null,
    });
  };
  await withReviewCopy(project, id, () => project.store.write(PERSON, resume, { durable: true }));
  return syncedAgent(project, id);
}

/** Hands an agent's work to a new agent of any provider, and stops the old one. */
export async function continueAgent(project: Project, prefix: string, choices: Continuation): Promise<Agent> {
  const left = await leftBy(project, project.store.read((db) => agentRow(db, prefix)).id);
  const { agent: old, task } = left;
  // The mode carries over unless one is named, so that a provider without it is an error and not a widening.
  const plan: Plan = await planAgent(project, {
    ...choices,
    mode: choices.mode ?? old.mode ?? undefined,
    headless: choices.headless ?? old.headless,
  });
  if (!canBeBriefed(plan.provider, plan.headless))
    throw new MusterError("refused", `${plan.provider.name} cannot be given a handoff. Choose an agent CLI.`);

  const accept = (writer: Writer) => {
    const row = agentRow(writer.db, old.id);
    if (successorOf(writer.db, row.id))
      throw new MusterError("refused", `"${row.name}" has been continued already.`);
    const prompt = takeOverBrief(writer.db, left, plan.hasMcp);
    const { name, ticket, run, cwd, lane, worktree } = row;
    const id = acceptAgent(
      writer,
      project,
      { ...plan, prompt },
      {
        name,
        ticket,
        run,
        lane,
        task,
        continues: row.id,
        ...(row.driver === project.id && { cwd, worktree }),
      },
    );
    inherit(writer, project, row, id);
    writer.update("agent", row, {
      stoppedBy: row.stoppedBy ?? "person",
      retryAt: null,
      dismissedAt: writer.now,
    });
    return id;
  };
  const id = await withReviewCopy(project, old.id, () =>
    project.store.write(PERSON, accept, { durable: true }),
  );
  await syncAgent(project, old.id);
  return syncedAgent(project, id);
}

export async function retryAtReset(project: Project, prefix: string): Promise<Agent> {
  return project.store.write(PERSON, (writer) => {
    const row = agentRow(writer.db, prefix);
    if (!row.limit)
      throw new MusterError(
        "refused",
        `"${row.name}" has met no usage limit, so there is no reset to wait for.`,
      );
    writer.update("agent", row, { retryAt: heldUntil(row.limit) + RESET_MARGIN_MS });
    return getAgent(writer.db, row.id);
  });
}

export async function retryAgent(project: Project, id: string) {
  const { alive } = project.store.read((db) => agentRow(db, id));
  return alive ? sendToAgent(project, id, { text: GO_ON, mayAnswer: false }) : resumeAgent(project, id);
}

import type { Tail } from "../../../shared/handoff.ts";
import type { Result } from "../../../shared/result.ts";
import { briefingIfAny, describeRecord, describeTicket, quoted } from "../../agents/briefing.ts";
import { compose } from "../../agents/prompt.ts";
import type { AgentRow } from "../../agents/queries.ts";
import type { Db } from "../../store/database.ts";
import { describeHandoff, TRUST_NOTHING } from "./handoff.ts";
import { describeAnswers } from "./questions.ts";
import { HOW_TO_END } from "./step-prompt.ts";

/** For a CLI that still has its conversation. */
export const GO_ON =
  "You were interrupted. Check the current state of the files, then go on where you left off.";

/** The record may have changed since the conversation saw it. */
export function goOnBrief(db: Db, agent: AgentRow, hasMcp: boolean) {
  const ticket = briefingIfAny(db, agent.ticket);
  return compose(
    GO_ON,
    ticket && `Your ticket, as it stands:\n${describeTicket(ticket)}`,
    ticket && describeRecord(ticket, hasMcp),
    agent.run !== null && describeAnswers(db, agent.run),
  );
}

type Left = { agent: AgentRow; task: string; result?: Result; tail: Tail };

/** For a CLI that knows nothing of the work so far. It needs nothing from the agent that began it. */
export function takeOverBrief(
  db: Db,
  { agent, task, result, tail }: Left,
  hasMcp: boolean,
  message?: string,
) {
  const ticket = briefingIfAny(db, agent.ticket);
  return compose(
    "You are taking over work that another session began and did not finish. Inspect the current state first (git status, the diff, the files), so that you neither repeat nor undo what is done. Then finish the work.",
    task && `The task, as that session was given it:\n${quoted("task", task)}`,
    ticket && `The ticket, which is now yours, as it stands:\n${describeTicket(ticket)}`,
    ticket && describeRecord(ticket, hasMcp, result),
    agent.run !== null && describeAnswers(db, agent.run),
    TRUST_NOTHING,
    describeHandoff(
      { cwd: agent.cwd, base: null, head: null, claim: result, tail },
      { from: JSON.stringify(agent.name) },
    ),
    message,
    agent.run !== null && hasMcp && HOW_TO_END,
  );
}

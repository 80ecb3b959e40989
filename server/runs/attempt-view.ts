import { eq } from "drizzle-orm";
import type { Agent } from "../../shared/agent.ts";
import { withoutNulls } from "../../shared/collections.ts";
import type { Attempt } from "../../shared/run.ts";
import { listAgents, taskOf } from "../agents/queries.ts";
import type { Db } from "../store/database.ts";
import { attempts } from "../store/tables/project-tables.ts";
import { grills, openQuestion } from "./prompts/questions.ts";
import { type AttemptRow, attemptRows, offerOf, rerunOf } from "./queries.ts";
import { actionOf } from "./reviewers/reviewer.ts";

function ofRow(row: AttemptRow): Attempt {
  const { id, step, isFix, isSuperseded, state, isTakenOver, tree, received, events, waitedMs } = row;
  const { label, reason, need, skill, before, after, handoff, decision, startedAt, endedAt } = row;
  return {
    id,
    step,
    isFix,
    isSuperseded,
    state,
    isTakenOver,
    tree,
    received,
    events,
    waitedMs,
    ...withoutNulls({ label, reason, need, skill, before, after, handoff, decision, startedAt, endedAt }),
    kind: row.definition.kind,
    action: actionOf(row),
    rerun: rerunOf(row),
    offer: offerOf(row),
    waitingSince: row.waitingSince ?? undefined,
    exitCode: handoff?.check?.exitCode,
    cwd: handoff?.cwd,
    prompt: row.question ?? handoff?.check?.command,
  };
}

const ofAgent = (db: Db, { id, provider, result, usage, cwd, alive, exitCode, signal }: Agent) => ({
  agent: id,
  provider,
  result,
  usage,
  cwd,
  prompt: taskOf(db, id),
  ...(!alive && { exitCode, signal }),
});

/** Oldest first. One that was replaced before it began is left out. */
export function attemptsOf(db: Db, run: string): Attempt[] {
  const rows = attemptRows(db, eq(attempts.run, run)).filter(
    ({ state, isSuperseded }) => !isSuperseded || state !== "pending",
  );
  const ids = rows.flatMap(({ agent }) => agent ?? []);
  const agents = new Map(listAgents(db, ids).map((agent) => [agent.id, ofAgent(db, agent)]));
  return rows.map((row) => {
    const agent = agents.get(row.agent ?? "");
    const question = openQuestion({ attempt: row, result: agent?.result });
    return { ...ofRow(row), ...agent, ...(grills(row) && { question, answers: row.answers }) };
  });
}

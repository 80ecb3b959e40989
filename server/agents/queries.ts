import { eq, getTableColumns, isNotNull, type SQL, sql } from "drizzle-orm";
import type { Agent } from "../../shared/agent.ts";
import type { Result } from "../../shared/result.ts";
import type { Usage } from "../../shared/usage.ts";
import { latestResults } from "../record/results.ts";
import type { Db } from "../store/database.ts";
import { preparedForIds, present, resolveId } from "../store/ids.ts";
import { prepared } from "../store/prepared.ts";
import { agents } from "../store/tables/project-tables.ts";
import { type WorktreeRow, worktreeRow } from "../worktrees/queries.ts";
import { usageOfAgents } from "./spending/usage.ts";

// A prompt can be a megabyte, and only the start needs it.
const { prompt: _prompt, task: _task, ...columns } = getTableColumns(agents);

export type AgentRow = Omit<typeof agents.$inferSelect, "prompt" | "task">;

const selectAgents = (db: Db, where?: SQL) =>
  db.select(columns).from(agents).where(where).orderBy(agents.startedAt);

export const agentRows = (db: Db, where?: SQL): AgentRow[] => selectAgents(db, where).all();

const agentsById = preparedForIds<AgentRow>((db, isListed) => selectAgents(db, isListed(agents.id)));

const inWorktree = prepared((db) => selectAgents(db, eq(agents.worktree, sql.placeholder("id"))));

export const agentRowsIn = (db: Db, worktree: string): AgentRow[] => inWorktree(db).all({ id: worktree });

/** For the rows that are read several times a second. */
export function polled(where: SQL | undefined) {
  const query = prepared((db) => selectAgents(db, where));
  return (db: Db): AgentRow[] => query(db).all();
}

export const liveAgentRows = polled(eq(agents.alive, true));

export const agentRow = (db: Db, prefix: string) =>
  present(agentsById(db, [resolveId(db, "agent", prefix)])[0]);

export const promptOf = (db: Db, id: string) =>
  present(db.select({ prompt: agents.prompt }).from(agents).where(eq(agents.id, id)).get()).prompt;

export function taskOf(db: Db, id: string) {
  const { task, prompt } = present(
    db.select({ task: agents.task, prompt: agents.prompt }).from(agents).where(eq(agents.id, id)).get(),
  );
  return task ?? prompt;
}

export const successorOf = (db: Db, id: string) => agentRows(db, eq(agents.continues, id))[0];

export const uncountedAgentRows = polled(eq(agents.isCounted, false));

export const limitedAgentRows = polled(isNotNull(agents.limit));

function toAgent(row: AgentRow, result?: Result, usage?: Usage, tree?: WorktreeRow): Agent {
  const { id, name, provider, headless, state, since, alive, exitCode, signal, pid, cwd, startedAt } = row;
  return {
    id,
    name,
    provider,
    state,
    alive,
    exitCode,
    signal,
    pid,
    cwd,
    headless,
    since,
    startedAt,
    result,
    model: row.model ?? undefined,
    mode: row.mode ?? undefined,
    purpose: row.purpose ?? undefined,
    reason: row.reason ?? undefined,
    ticket: row.ticket ?? undefined,
    run: row.run ?? undefined,
    lane: row.run ? row.lane : undefined,
    worktree: row.worktree ?? undefined,
    branch: tree?.branch ?? undefined,
    notes: tree?.notes.length && !row.purpose ? tree.notes : undefined,
    continues: row.continues ?? undefined,
    warning: row.warning ?? undefined,
    limit: row.limit ?? undefined,
    retryAt: row.retryAt ?? undefined,
    usage,
  };
}

/** Oldest first. */
export function listAgents(db: Db, ids?: string[]) {
  const rows = ids ? agentsById(db, ids) : agentRows(db);
  const found = rows.map(({ id }) => id);
  const [results, usage] = [latestResults(db, found), usageOfAgents(db, found)];
  const treeOf = ({ worktree }: AgentRow) => (worktree ? worktreeRow(db, worktree) : undefined);
  return rows.map((row) => toAgent(row, results.get(row.id), usage.get(row.id), treeOf(row)));
}

export const getAgent = (db: Db, prefix: string) =>
  present(listAgents(db, [resolveId(db, "agent", prefix)])[0]);

/** A resumed agent has no process while it is queued, but it has what its last one left. */
export const neverRan = ({ pid, attempt }: AgentRow) => pid === null && attempt === 0;

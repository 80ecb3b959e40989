import { and, type Column, desc, eq, isNotNull, isNull, lt, or } from "drizzle-orm";
import type { Finish } from "../../shared/attention.ts";
import { agentRow } from "../agents/queries.ts";
import { outlinesOf, runRow } from "../runs/queries.ts";
import type { Db } from "../store/database.ts";
import type { Writer } from "../store/history.ts";
import { agents, runs } from "../store/tables/project-tables.ts";
import { storedWave } from "../waves/queries.ts";
import { finishedWaves } from "./waves.ts";

// A script may finish thousands that nobody will ever look at.
const NEWEST = 100;

const isUnread = (table: { dismissedAt: Column; since: Column }) =>
  or(isNull(table.dismissedAt), lt(table.dismissedAt, table.since));

/** The unread clean finishes in one project. One that is `listed` as needing a person is not clean. */
export function finishesIn(db: Db, project: string, listed: { agent?: string }[]): Finish[] {
  // An agent that is waiting for its first prompt has finished nothing.
  const hasWorked = or(eq(agents.alive, false), isNotNull(agents.turnAt));
  // Nor is it news that a set-up, a teardown or a check went well.
  const isAskedFor = or(isNull(agents.purpose), eq(agents.purpose, "command"));
  const lone = db
    .select({ agent: agents.id, name: agents.name, since: agents.since })
    .from(agents)
    .where(and(eq(agents.state, "finished"), isNull(agents.run), hasWorked, isAskedFor, isUnread(agents)))
    .orderBy(desc(agents.since))
    .limit(NEWEST)
    .all()
    .filter(({ agent }) => !listed.some((item) => item.agent === agent));
  const succeeded = db
    .select({ run: runs.id, name: runs.name, since: runs.since })
    .from(runs)
    .where(and(eq(runs.state, "succeeded"), isNull(runs.wave), isNull(runs.request), isUnread(runs)))
    .orderBy(desc(runs.since))
    .limit(NEWEST)
    .all()
    .map((run) => ({ ...run, agent: outlinesOf(db, [run.run]).at(-1)?.agent ?? undefined }));
  return [...lone, ...succeeded, ...finishedWaves(db)].map((finish) => ({
    ...finish,
    kind: "finish",
    project,
  }));
}

/** Covers nothing later than `since`, so that what has happened meanwhile is still shown. */
export function markRead(
  writer: Writer,
  { agent, run, wave, since }: Pick<Finish, "agent" | "run" | "wave" | "since">,
) {
  const upTo = (row: { dismissedAt: number | null }) => ({
    dismissedAt: Math.max(row.dismissedAt ?? 0, Math.min(since, writer.now)),
  });
  if (wave) {
    const row = storedWave(writer.db, wave);
    writer.update("wave", row, upTo(row));
  } else if (run) {
    const row = runRow(writer.db, run);
    writer.update("run", row, upTo(row));
  } else if (agent) {
    const row = agentRow(writer.db, agent);
    writer.update("agent", row, upTo(row));
  }
}

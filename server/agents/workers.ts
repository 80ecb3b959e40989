import { and, desc, eq, isNull, ne, or, sql } from "drizzle-orm";
import type { Db } from "../store/database.ts";
import { agents, runs } from "../store/tables/project-tables.ts";

const inFolder = (folder: string) =>
  and(isNull(agents.worktree), sql`instr(${agents.cwd} || '/', ${`${folder}/`}) = 1`);

/** Who has worked in a worktree, or else in a folder, and on what. Reviewers and Muster's commands do not count. */
export function workersOf(db: Db, worktree: string | undefined, folder: string | undefined) {
  const there = worktree ? eq(agents.worktree, worktree) : folder && inFolder(folder);
  if (!there) return {};
  const { id, name, ticket, run, isShell } = agents;
  const writers = db
    .select({ id, name, ticket, run, isShell })
    .from(agents)
    .where(and(there, isNull(agents.purpose), or(isNull(agents.mode), ne(agents.mode, "read-only"))))
    .orderBy(desc(agents.startedAt))
    .all();
  // Its steps may all have worked in trees of their own.
  const ofRuns = worktree
    ? db
        .select({ id: runs.id, ticket: runs.ticket })
        .from(runs)
        .where(eq(runs.worktree, worktree))
        .orderBy(desc(runs.startedAt))
        .all()
    : [];
  const briefable = writers.filter((agent) => !agent.isShell);
  const [last, first] = [briefable[0], briefable.at(-1)];
  return {
    agent: last?.id,
    run: last?.run ?? ofRuns[0]?.id,
    ticket: [...writers, ...ofRuns].find((worker) => worker.ticket)?.ticket,
    // A step's name, such as "build", says nothing of the work.
    name: first?.run ? undefined : first?.name,
  };
}

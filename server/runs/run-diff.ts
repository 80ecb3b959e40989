import { MusterError } from "../../shared/error.ts";
import type { Project } from "../agents/project.ts";
import { agentRow } from "../agents/queries.ts";
import { keptSince, SNAPSHOT_DAYS } from "../worktrees/prune-snapshots.ts";
import { diffBetween, snapshot } from "../worktrees/snapshots/snapshot.ts";
import { attemptNamed, folderOf, runRow } from "./queries.ts";

const DIFF_BYTES = 1_000_000;

/** One attempt's changes or, without one, the run's. Either may still be under way. */
export async function diffOf(project: Project, prefix: string, attemptId?: string) {
  const { from, to, folder, since } = project.store.read((db) => {
    const run = runRow(db, prefix);
    const folder = folderOf(db, project.root, run);
    if (attemptId === undefined)
      return { since: run.since, from: run.start, folder, to: run.end ?? undefined };
    const { before, after, agent, endedAt } = attemptNamed(db, attemptId);
    return {
      since: run.since,
      from: before,
      to: endedAt === null ? undefined : after,
      folder: agent ? agentRow(db, agent).cwd : folder,
    };
  });
  const end = from && (to === undefined ? await snapshot(project, folder) : to);
  if (!from || !end) return { diff: "", isCut: false };
  return diffBetween(project, from.tree, end.tree, DIFF_BYTES).catch((cause) => {
    if (since > keptSince(Date.now())) throw cause;
    const gone = `Its diff is no longer kept: snapshots go ${SNAPSHOT_DAYS} days after a run. Its handoffs list the files.`;
    throw new MusterError("not-found", gone, { cause });
  });
}

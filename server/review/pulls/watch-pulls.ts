import { MusterError } from "../../../shared/error.ts";
import { ciState } from "../../../shared/pull.ts";
import { repeat } from "../../../shared/repeat.ts";
import type { Project } from "../../agents/project.ts";
import { followedPullRows, type PullRow } from "../../record/pulls.ts";
import { latestSeq } from "../../store/history.ts";
import { onBranch, refreshRow } from "./pull-state.ts";

const LOOK_MS = 1000;
const SHORTEST_MS = 15_000;
const WHILE_RUNNING_MS = 60_000;
const LONGEST_MS = 300_000;

type Plan = { seen: string; waitMs: number; dueAt: number };

/** The wait doubles while nothing changes. */
export function nextLook(
  before: Plan | undefined,
  row: Pick<PullRow, "number" | "state" | "head" | "jobs" | "reviews" | "hold" | "problem">,
  now: number,
): Plan {
  const seen = JSON.stringify([row.number, row.state, row.head, row.jobs, row.reviews, row.hold]);
  const longest = ciState(row.jobs ?? []) === "running" && !row.problem ? WHILE_RUNNING_MS : LONGEST_MS;
  const waitMs = before?.seen === seen ? Math.min(before.waitMs * 2, longest) : SHORTEST_MS;
  return { seen, waitMs, dueAt: now + waitMs };
}

/** Asks the forge about each pull request that is followed, one at a time. Returns the way to stop. */
export function watchPulls(project: Project, onError: (error: unknown) => void) {
  const plans = new Map<string, Plan>();
  const startedAt = Date.now();
  let followed = { seq: -1, rows: [] as PullRow[] };

  async function lookAt(row: PullRow, stop: AbortSignal) {
    const before = plans.get(row.id);
    const fresh = nextLook(undefined, row, Date.now());
    // Whoever has just made or changed the row has asked the forge.
    const isJustAsked = before ? before.seen !== fresh.seen : row.at > startedAt && row.jobs !== null;
    if (isJustAsked) return plans.set(row.id, fresh);
    if (before && before.dueAt > Date.now()) return;
    const after = await onBranch(project, row.branch, () => refreshRow(project, row.id)).catch((error) => {
      // The row shows what a person can act on.
      if (!(error instanceof MusterError || stop.aborted)) onError(error);
      return row;
    });
    plans.set(row.id, nextLook(before, after, Date.now()));
  }

  async function lookAtAll(stop: AbortSignal) {
    const seq = project.store.read(latestSeq);
    if (seq !== followed.seq)
      followed = { seq, rows: project.store.read((db) => followedPullRows(db, project.id)) };
    for (const row of followed.rows) if (!stop.aborted) await lookAt(row, stop);
  }

  const stopLooking = repeat(lookAtAll, { pauseMs: LOOK_MS }, onError);
  // A silent forge must not hold up a restart, and a look that is cut short is safe to repeat.
  return async () => void stopLooking();
}

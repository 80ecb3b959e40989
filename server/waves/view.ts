import type { Check } from "../../shared/check.ts";
import { groupBy } from "../../shared/collections.ts";
import type { Wave, WaveRow, WaveSummary } from "../../shared/wave/wave.ts";
import { goalText } from "../../shared/wave/wave-goal.ts";
import { grantOf } from "../../shared/wave/wave-grant.ts";
import { shapeOf } from "../../shared/wave/wave-graph.ts";
import type { PlanRow } from "../../shared/wave/wave-plan.ts";
import type { Project } from "../agents/project.ts";
import { projectConfig } from "../config/settings.ts";
import { standingPullRow, toPull } from "../record/pulls.ts";
import { verdictsOn } from "../record/verdicts.ts";
import type { Db } from "../store/database.ts";
import { refOf } from "../worktrees/git/branches.ts";
import { findWorktreeRow } from "../worktrees/queries.ts";
import { isAuthorized, wholeWave } from "./authorization.ts";
import { problemsOf } from "./plan/problems.ts";
import {
  allWaves,
  isConfirmed,
  rowsOfWaves,
  type StoredRow,
  type StoredWave,
  storedWave,
  wavesById,
} from "./queries.ts";

function summarize(wave: StoredWave, rows: StoredRow[]): WaveSummary {
  const { id, name, state, plan, isPaused, version, from, next, createdAt, since, deletedAt } = wave;
  const [total, landed] = [plan.rows.length, rows.filter((row) => row.landed).length];
  return {
    id,
    name,
    state,
    reason: wave.reason ?? undefined,
    shape: shapeOf(plan.rows),
    isPaused,
    version,
    isConfirmed: isConfirmed(wave),
    total,
    landed,
    from,
    next,
    isCarryOverWaiting: state === "closed" && landed < total && !next && (wave.dismissedAt ?? 0) < since,
    createdAt,
    since,
    deletedAt,
  };
}

/** Oldest first. */
export function listWaves(db: Db, ids?: string[]) {
  const waves = ids ? wavesById(db, ids) : allWaves(db);
  const rows = groupBy(
    rowsOfWaves(
      db,
      waves.map(({ id }) => id),
    ),
    ({ wave }) => wave,
  );
  return waves.map((wave) => summarize(wave, rows.get(wave.id) ?? []));
}

/** Of the verdicts on the files that were judged last, a rejection outweighs any pass. */
function reviewOf(db: Db, driver: string, branch: string) {
  const latestFirst = verdictsOn(db, { work: refOf(branch), driver }).toSorted((a, b) => b.at - a.at);
  const all = latestFirst.filter(({ kind }) => kind !== "check");
  const [last] = all;
  const shown = all.find(({ passed, tree }) => !passed && tree === last?.tree) ?? last;
  if (!shown) return undefined;
  const isStale = shown.tree !== latestFirst[0]?.tree || undefined;
  return { by: shown.by, passed: shown.passed, summary: shown.summary, isStale };
}

function viewRow(
  db: Db,
  wave: StoredWave,
  planned: PlanRow,
  row: StoredRow | undefined,
  checks: Check[],
): WaveRow {
  const { id, title, dependsOn } = planned;
  const { driver } = wave;
  const { branch = null, runs = [], landed = null } = row ?? {};
  const tree = row?.worktree ? findWorktreeRow(db, row.worktree) : undefined;
  const pull = driver && branch ? standingPullRow(db, driver, branch) : undefined;
  return {
    id,
    title,
    dependsOn,
    state: row?.state ?? "pending",
    reason: row?.reason ?? undefined,
    cause: row?.cause ?? undefined,
    since: row?.since,
    goal: row?.goal ?? goalText(wave.plan, planned, checks),
    grant: grantOf(planned.goal.authorization),
    ticket: row?.ticket ?? planned.ticket ?? null,
    run: runs.at(-1) ?? null,
    runs,
    worktree: tree && !tree.removedAt ? tree.path : null,
    branch,
    pr: pull?.number ? toPull(pull) : null,
    review: (driver && branch && reviewOf(db, driver, branch)) || null,
    landed,
    isDiffOpened: Boolean(row?.diffOpenedAt),
  };
}

export function viewRows(db: Db, wave: StoredWave, checks: Check[]) {
  const rows = new Map(rowsOfWaves(db, [wave.id]).map((row) => [row.key, row]));
  return wave.plan.rows.map((planned) => viewRow(db, wave, planned, rows.get(planned.id), checks));
}

export async function getWave(project: Project, prefix: string): Promise<Wave> {
  const { checks } = projectConfig(project);
  const { wave, ...seen } = project.store.read((db) => {
    const wave = storedWave(db, prefix);
    return { wave, ...summarize(wave, rowsOfWaves(db, [wave.id])), rows: viewRows(db, wave, checks) };
  });
  const { id, plan, base, carryOver } = wave;
  const problems = seen.isConfirmed || wave.state === "closed" ? [] : await problemsOf(project, plan, id);
  return {
    ...seen,
    plan,
    problems,
    base,
    isMergeAuthorized: isAuthorized(project, wholeWave(wave)),
    carryOver,
  };
}

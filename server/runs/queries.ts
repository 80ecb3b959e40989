import { and, between, eq, getTableColumns, inArray, type SQL } from "drizzle-orm";
import { isRerun, type Offer, type Rerun } from "../../shared/action.ts";
import { MusterError } from "../../shared/error.ts";
import { ACTIVE_STATES } from "../../shared/run.ts";
import { addUsage, NO_USAGE } from "../../shared/usage.ts";
import { usageOfAgents } from "../agents/spending/usage.ts";
import type { Db } from "../store/database.ts";
import { preparedForIds, present, resolveId } from "../store/ids.ts";
import { prepared } from "../store/prepared.ts";
import { agents, attempts, runs } from "../store/tables/project-tables.ts";
import { worktreeRow } from "../worktrees/queries.ts";

export type RunRow = typeof runs.$inferSelect;
export type AttemptRow = typeof attempts.$inferSelect;

const selectRuns = (db: Db, where?: SQL) => db.select().from(runs).where(where).orderBy(runs.startedAt);

export const runRows = (db: Db): RunRow[] => selectRuns(db).all();

const activeIds = prepared((db) =>
  db.select({ id: runs.id }).from(runs).where(inArray(runs.state, ACTIVE_STATES)),
);

export const activeRunIds = (db: Db) =>
  activeIds(db)
    .all()
    .map(({ id }) => id);

export const runsById = preparedForIds<RunRow>((db, isListed) => selectRuns(db, isListed(runs.id)));

export const runRow = (db: Db, prefix: string) => present(runsById(db, [resolveId(db, "run", prefix)])[0]);

export const folderOf = (db: Db, root: string, { worktree }: RunRow) =>
  worktree ? worktreeRow(db, worktree).path : root;

/** Oldest first. */
const selectAttempts = (db: Db, where?: SQL) =>
  db.select().from(attempts).where(where).orderBy(attempts.number);

export const attemptRows = (db: Db, where?: SQL): AttemptRow[] => selectAttempts(db, where).all();

export const attemptsById = preparedForIds<AttemptRow>((db, isListed) =>
  selectAttempts(db, isListed(attempts.id)),
);

export const attemptRow = (db: Db, id: string) => present(attemptsById(db, [id])[0]);

export const wholeAttempts = (db: Db, outlines: Outline[]) =>
  attemptsById(
    db,
    outlines.map(({ id }) => id),
  );

export const standingAttempts = (db: Db, run: string) =>
  attemptRows(db, and(eq(attempts.run, run), eq(attempts.isSuperseded, false)));

/** Replaced ones too, but not its fixer's. */
export const attemptsOfStep = (db: Db, run: string, step: string) =>
  attemptRows(db, and(eq(attempts.run, run), eq(attempts.step, step), eq(attempts.isFix, false)));

type WithItem = Pick<AttemptRow, "definition" | "item">;

/** An agent's item is an entry of its list. That of an action or an approval is Muster's own. */
export const rerunOf = ({ definition, item }: WithItem) =>
  definition.kind === "action" && isRerun(definition.action) ? (item?.value as Rerun | undefined) : undefined;

export const offerOf = ({ definition, item }: WithItem) =>
  definition.kind === "approval" ? (item?.value as Offer | undefined) : undefined;

export const attemptOfAgent = (db: Db, agent: string) => attemptRows(db, eq(attempts.agent, agent))[0];

const { id, run, number, step, isFix, isBlind, isApplied, lane, tree, agent, ruling } =
  getTableColumns(attempts);
const { state, reason, need, isTakenOver, since, startedAt, endedAt, waitedMs, waitingSince } =
  getTableColumns(attempts);
const OUTLINE = {
  id,
  run,
  number,
  step,
  isFix,
  isBlind,
  isApplied,
  lane,
  tree,
  agent,
  ruling,
  state,
  reason,
  need,
  isTakenOver,
  since,
  startedAt,
  endedAt,
  waitedMs,
  waitingSince,
};

/** An attempt without its texts, which only a few moves need. */
export type Outline = Pick<AttemptRow, keyof typeof OUTLINE>;

/** The attempts that stand, oldest first. */
export const outlinesOf = preparedForIds<Outline>((db, isListed) =>
  db
    .select(OUTLINE)
    .from(attempts)
    .where(and(isListed(run), eq(attempts.isSuperseded, false)))
    .orderBy(number),
);

const runColumnOf = preparedForIds((db, isListed) =>
  db.selectDistinct({ run }).from(attempts).where(isListed(id)),
);

export const runsOfAttempts = (db: Db, ids: string[]) => runColumnOf(db, ids).map((row) => row.run);

/** A wait that it is in does not count. */
export const workedMs = (
  attempt: Pick<Outline, "startedAt" | "endedAt" | "waitedMs" | "waitingSince">,
  now: number,
) =>
  attempt.startedAt === null
    ? 0
    : (attempt.endedAt ?? attempt.waitingSince ?? now) - attempt.startedAt - attempt.waitedMs;

/** Of all its attempts, replaced ones too. */
export function usageOfRun(db: Db, runId: string, now: number) {
  const own = db.select({ id: agents.id }).from(agents).where(eq(agents.run, runId)).all();
  const spent = usageOfAgents(
    db,
    own.map((row) => row.id),
  );
  const times = db
    .select({ startedAt, endedAt, waitedMs, waitingSince })
    .from(attempts)
    .where(eq(run, runId))
    .all();
  return {
    ...[...spent.values()].reduce(addUsage, NO_USAGE),
    workMs: times.reduce((sum, attempt) => sum + workedMs(attempt, now), 0),
  };
}

export function attemptNamed(db: Db, prefix: string) {
  const [one, another] = attemptRows(
    db,
    between(attempts.id, prefix.toLowerCase(), `${prefix.toLowerCase()}~`),
  );
  if (one && !another) return one;
  throw one
    ? new MusterError("invalid", `"${prefix}" fits more than one handoff. Give more of the id.`)
    : new MusterError(
        "not-found",
        `No handoff has the id "${prefix}". A step's prompt names those that it got.`,
      );
}

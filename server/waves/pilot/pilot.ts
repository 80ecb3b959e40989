import { MusterError, messageOf } from "../../../shared/error.ts";
import { type Entity, MUSTER } from "../../../shared/history.ts";
import { createTurns } from "../../../shared/in-turn.ts";
import type { Project } from "../../agents/project.ts";
import { isOutage } from "../../forge/failures.ts";
import { changedSince, latestSeq, type Writer } from "../../store/history.ts";
import { refsStamp } from "../../worktrees/branch-standing.ts";
import {
  rowsOfWaves,
  type StoredRow,
  type StoredWave,
  storedRow,
  storedWave,
  wavesUnderWay,
} from "../queries.ts";
import { deliver } from "./deliver.ts";
import { land } from "./land.ts";
import { unlessBranchIsLost } from "./lost-branch.ts";
import { positionOf, type RowPosition } from "./position.ts";
import { forgeStamp } from "./pull-step.ts";
import { acceptRun, startRow } from "./row-run.ts";
import { blocked, type Given, type Outcome, standRow } from "./row-step.ts";
import { type Schedule, schedule, whyHeld } from "./schedule.ts";

// With nothing written, pilot still looks this often: for a branch moved by hand, a free place, or a wait that is over.
const LOOK_MS = 500;
// A look reads every row, so the many writes within a run's steps do not call for one.
const NEWS: Entity[] = ["wave", "waveRow", "run", "landing", "pull", "ticket"];
const FIRST_WAIT_MS = 1000;
const LONGEST_WAIT_MS = 60_000;

type Step = (given: Given) => Promise<Outcome | undefined>;

/** What pilot last made of a row that has passed. Without one, as after a restart, it looks again. */
type Look = { stamp: string; refs?: string; isQueued?: boolean; dueAt: number; failures: number };

/** Pilot's steps on one row take turns, so a job here begins once the one under way has ended. */
export const onRow = createTurns();

/** By project. Each resolves once pilot has said what the record means for the rows that have passed. */
export const catchUps = new Map<string, () => Promise<void>>();

export function writeSchedule(writer: Writer, wave: StoredWave, next: Pick<Schedule, "changes" | "wave">) {
  for (const { row, fields } of next.changes) standRow(writer, row.id, fields);
  writer.update("wave", wave, {
    ...next.wave,
    since: next.wave.state === wave.state ? wave.since : writer.now,
  });
}

/** Something that is away, such as a forge, is waited for. */
function afterFailure(error: unknown, failures: number): Outcome {
  if (!isOutage(error)) return blocked("refused", messageOf(error));
  const againInMs = Math.min(FIRST_WAIT_MS * 2 ** failures, LONGEST_WAIT_MS);
  return { state: "landing", reason: `${messageOf(error)} Pilot will try again.`, againInMs };
}

/** Drives a project's waves. It keeps nothing that a restart would lose. Returns the way to stop. */
export function watchWaves(project: Project, onError: (error: unknown) => void) {
  const { store } = project;
  const halt = new AbortController();
  const underWay = new Map<string, { step: Step; done: Promise<unknown> }>();
  const looks = new Map<string, Look>();
  let [seen, seenAt] = [-1, 0];
  let flying: Promise<unknown> | undefined;
  let isWanted = false;

  const isStarting = ({ id }: StoredRow) => underWay.get(id)?.step === startRow;
  /** A row that has only just passed counts too. */
  const waitsToLand = ({ row }: RowPosition) =>
    row.state === "landing" && (looks.get(row.id) ?? { isQueued: true }).isQueued;

  /** A person's steering changes the wave's version or the row's state. */
  const stampOf = ({ version }: StoredWave, row: StoredRow) =>
    JSON.stringify([version, row.state, row.since, row.passed, forgeStamp({ project, row })]);

  async function carryOut(given: Given, step: Step) {
    const { wave, row } = given;
    const failures = looks.get(row.id)?.failures ?? 0;
    const [refs, pull] = [await refsStamp(project, [row.branch ?? ""]), forgeStamp(given)];
    let hasFailed = false;
    const outcome = await step(given)
      .catch((error) => unlessBranchIsLost(given, error))
      .catch((error) => {
        hasFailed = true;
        if (!(error instanceof MusterError || halt.signal.aborted)) onError(error);
        return afterFailure(error, failures);
      });
    looks.delete(row.id);
    if (!outcome || (hasFailed && halt.signal.aborted)) return;
    const { isQueued, againInMs = Infinity, ...standing } = outcome;
    const after = await store.write(MUSTER, (writer) => {
      // A person has steered meanwhile, and the row is looked at afresh.
      if (storedWave(writer.db, wave.id).touchedAt !== wave.touchedAt && standing.state === "ready")
        return undefined;
      standRow(writer, row.id, standing);
      return storedRow(writer.db, row.id);
    });
    const isPullAsSeen = JSON.stringify(pull) === JSON.stringify(forgeStamp(given));
    if (!after || step === acceptRun) return;
    const stamp = isPullAsSeen || hasFailed ? stampOf(wave, after) : "";
    const failed = hasFailed ? failures + 1 : step === deliver && isQueued ? failures : 0;
    looks.set(row.id, { stamp, refs, isQueued, dueAt: Date.now() + againInMs, failures: failed });
  }

  function begin(wave: StoredWave, { row, planned }: RowPosition, step: Step) {
    if (underWay.has(row.id)) return;
    const done = onRow(row.id, () => carryOut({ project, wave, row, planned, signal: halt.signal }, step))
      .finally(() => underWay.delete(row.id))
      .then(() => wake(true), onError);
    underWay.set(row.id, { step, done });
  }

  function bringHome(wave: StoredWave, passed: RowPosition[]) {
    for (const position of passed.filter(({ row }) => !underWay.has(row.id))) {
      const look = looks.get(position.row.id);
      const hasTurn = ![...underWay.values()].some(({ step }) => step === land);
      if (look?.stamp !== stampOf(wave, position.row) || look.dueAt <= Date.now())
        begin(wave, position, deliver);
      else if (look.isQueued && hasTurn) begin(wave, position, land);
    }
  }

  /** Forgets the looks at rows at rest whose branch may have been moved by hand. */
  async function noticeHands(rows: StoredRow[]) {
    for (const row of rows.filter(
      ({ id, state }) => looks.has(id) && state !== "landing" && state !== "landed",
    )) {
      const refs = await refsStamp(project, [row.branch ?? ""]);
      if (looks.get(row.id)?.refs !== refs) looks.delete(row.id);
    }
  }

  async function fly(id: string, isByClock: boolean) {
    const decide = (db: Writer["db"], now: StoredWave) => {
      const position = positionOf(db, now);
      return schedule(position, project.places(), isStarting, position.rows.filter(waitsToLand).length);
    };
    if (isByClock) await noticeHands(store.read((db) => rowsOfWaves(db, [id])));
    const wave = store.read((db) => storedWave(db, id));
    const next = store.read((db) => decide(db, wave));
    for (const position of next.starting) begin(wave, position, startRow);
    for (const position of next.ended) begin(wave, position, acceptRun);
    if (!whyHeld(wave)) bringHome(wave, next.passed);
    if (next.changes.length > 0 || next.wave.state !== wave.state || next.wave.reason !== wave.reason)
      await store.write(MUSTER, (writer) => {
        const now = storedWave(writer.db, wave.id);
        if (now.state !== "closed") writeSchedule(writer, now, decide(writer.db, now));
      });
  }

  async function flyAll(isForced: boolean) {
    const [seq, isByClock] = [store.read(latestSeq), Date.now() - seenAt >= LOOK_MS];
    const isDue =
      isByClock ||
      isForced ||
      store.read((db) => changedSince(db, seen, seq)).some(({ entity }) => NEWS.includes(entity));
    [seen, seenAt] = [seq, isByClock ? Date.now() : seenAt];
    if (!isDue) return;
    for (const { id } of store.read((db) => wavesUnderWay(db, project.id)))
      if (!halt.signal.aborted) await fly(id, isByClock).catch(onError);
  }

  let isForced = false;

  /** Wakings that come during a look are answered by one more. */
  function wake(force = false) {
    [isWanted, isForced] = [true, isForced || force];
    if (flying || halt.signal.aborted) return;
    flying = new Promise(setImmediate)
      .then(() => {
        const forced = isForced;
        [isWanted, isForced] = [false, false];
        return flyAll(forced);
      })
      .catch((error) => store.isAsOpened() && onError(error))
      .finally(() => {
        flying = undefined;
        if (isWanted) wake();
      });
  }

  catchUps.set(project.id, async () => {
    const delivering = () =>
      [...underWay.values()].flatMap(({ step, done }) => (step === deliver ? done : []));
    seenAt = 0;
    // A step that was under way may have missed the news.
    for (let round = 0; round < 2; round++) {
      await flying;
      await Promise.all(delivering());
      wake(true);
    }
    await flying;
  });

  const stopWatching = store.watch(() => wake());
  wake();
  return async () => {
    halt.abort();
    catchUps.delete(project.id);
    stopWatching();
    await flying;
    await Promise.all([...underWay.values()].map(({ done }) => done));
  };
}

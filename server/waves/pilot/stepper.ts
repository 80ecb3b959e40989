import { MusterError, messageOf } from "../../../shared/error.ts";
import { MUSTER } from "../../../shared/history.ts";
import { createTurns } from "../../../shared/in-turn.ts";
import type { Project } from "../../agents/project.ts";
import { isOutage } from "../../forge/failures.ts";
import { refsStamp } from "../../worktrees/branch-standing.ts";
import { type StoredRow, type StoredWave, storedRow, storedWave } from "../queries.ts";
import { deliver } from "./deliver.ts";
import { land } from "./land.ts";
import { unlessBranchIsLost } from "./lost-branch.ts";
import type { RowPosition } from "./position.ts";
import { forgeStamp } from "./pull-step.ts";
import { acceptRun, startRow } from "./row-run.ts";
import { blocked, type Given, type Outcome, standRow } from "./row-step.ts";
import { type Schedule, whyHeld } from "./schedule.ts";

const FIRST_WAIT_MS = 1000;
const LONGEST_WAIT_MS = 60_000;

type Step = (given: Given) => Promise<Outcome | undefined>;

/** What pilot last made of a row that has passed. Without one, as after a restart, it looks again. */
type Look = { stamp: string; refs?: string; isQueued?: boolean; dueAt: number; failures: number };

/** Pilot's steps on one row take turns, so a job here begins once the one under way has ended. */
export const onRow = createTurns();

/** Something that is away, such as a forge, is waited for. */
function afterFailure(error: unknown, failures: number): Outcome {
  if (!isOutage(error)) return blocked("refused", messageOf(error));
  const againInMs = Math.min(FIRST_WAIT_MS * 2 ** failures, LONGEST_WAIT_MS);
  return { state: "landing", reason: `${messageOf(error)} Pilot will try again.`, againInMs };
}

type Listener = { onEnd(): void; onError(error: unknown): void };

/** Carries out pilot's steps, one at a time on each row, and writes where each leaves its row. */
export function createStepper(project: Project, signal: AbortSignal, { onEnd, onError }: Listener) {
  const { store } = project;
  const underWay = new Map<string, { step: Step; done: Promise<unknown> }>();
  const looks = new Map<string, Look>();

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
        if (!(error instanceof MusterError || signal.aborted)) onError(error);
        return afterFailure(error, failures);
      });
    looks.delete(row.id);
    if (!outcome || (hasFailed && signal.aborted)) return;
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
    const done = onRow(row.id, () => carryOut({ project, wave, row, planned, signal }, step))
      .finally(() => underWay.delete(row.id))
      .then(onEnd, onError);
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

  function beginDue(wave: StoredWave, { starting, ended, passed }: Schedule) {
    for (const position of starting) begin(wave, position, startRow);
    for (const position of ended) begin(wave, position, acceptRun);
    if (!whyHeld(wave)) bringHome(wave, passed);
  }

  const endOf = (isAwaited: (step: Step) => boolean) =>
    Promise.all([...underWay.values()].flatMap(({ step, done }) => (isAwaited(step) ? done : [])));

  return {
    isStarting,
    waitsToLand,
    noticeHands,
    beginDue,
    deliveriesEnded: () => endOf((step) => step === deliver),
    allEnded: () => endOf(() => true),
  };
}

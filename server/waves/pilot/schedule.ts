import { isActive } from "../../../shared/run.ts";
import { counted, headline, named } from "../../../shared/text.ts";
import type { Cause } from "../../../shared/wave/wave.ts";
import type { Places } from "../../agents/project.ts";
import { isConfirmed, type StoredRow, type StoredWave } from "../queries.ts";
import type { RowPosition, RunBrief, WavePosition } from "./position.ts";

export type Standing = Pick<StoredRow, "state"> & { cause?: Cause | null; reason?: string | null };

export type Schedule = {
  changes: { row: StoredRow; fields: Standing & Partial<StoredRow> }[];
  wave: Pick<StoredWave, "state" | "reason">;
  /** Rows whose next run may begin. */
  starting: RowPosition[];
  /** Rows whose run has just succeeded. */
  ended: RowPosition[];
  /** Rows on their way to the base, in the plan's order. */
  passed: RowPosition[];
};

// Pilot would only meet these again, so they stand until a person retries.
const FINAL_CAUSES: (Cause | null)[] = ["not-started", "refused", "conflict", "fails-on-base"];

// Rows that are being started or wait to land. Merges go one at a time, so a row that began behind this many would
// land no sooner, and its base would be older.
const MAX_IN_HAND = 6;

export const UNCONFIRMED = "The plan has changed, and needs confirming again";

export const whyHeld = (wave: StoredWave) =>
  isConfirmed(wave) ? (wave.isPaused ? "Paused" : undefined) : UNCONFIRMED;

const standingOfRun = ({ state, halt }: RunBrief): Standing =>
  halt ? { state: state === "waiting" ? "waiting" : "blocked", ...halt } : { state: "working" };

function standingOfWave(
  wave: StoredWave,
  rows: (Standing & { key: string })[],
  isMoving: boolean,
): Schedule["wave"] {
  if (isConfirmed(wave) && rows.every(({ state }) => state === "landed"))
    return { state: "succeeded", reason: null };
  const held = whyHeld(wave);
  if (isMoving || rows.some(({ state }) => state === "working" || (state === "landing" && !held)))
    return { state: "running", reason: null };
  const needy = rows.filter(({ cause }) => cause).map(({ key }) => key);
  const ofRows = `${named(needy, 5)} ${needy.length > 1 ? "need" : "needs"} a person`;
  const waits = rows.find(({ state, reason }) => state === "pending" && reason)?.reason ?? null;
  return { state: "waiting", reason: held ?? (needy.length > 0 ? ofRows : waits) };
}

/**
 * Pilot's whole decision on which rows may go on, from the stored wave alone. `isStarting` tells the rows whose run is
 * being made, and `queued` rows wait for their turn to land.
 */
export function schedule(
  { wave, rows }: WavePosition,
  places: Places,
  isStarting: (row: StoredRow) => boolean,
  queued = 0,
): Schedule {
  const next: Omit<Schedule, "wave"> = { changes: [], starting: [], ended: [], passed: [] };
  const held = whyHeld(wave);
  const { concurrency = Infinity } = wave.plan;
  const landed = new Set(rows.flatMap(({ row }) => (row.landed ? row.key : [])));
  const starting = rows.filter(({ row }) => isStarting(row)).length;
  let [free, inHand] = [places.free - starting, starting + queued];
  let room = concurrency - rows.filter(({ row, run }) => isStarting(row) || run?.state === "running").length;
  let isMoving = false;

  function beforeRun(position: RowPosition): Standing {
    const { row, planned, blockers, unfetched } = position;
    if (isStarting(row)) return { state: "working" };
    const awaited = planned.dependsOn.filter((id) => !landed.has(id));
    if (awaited.length > 0) return { state: "pending", reason: `Waits for ${named(awaited)}` };
    const titles = blockers.map(({ title }) => `"${headline(title, 60)}"`);
    if (titles.length > 0)
      return { state: "waiting", cause: "dependency", reason: `Its ticket waits for ${named(titles)}` };
    if (held) return { state: "pending", reason: held };
    if (unfetched) {
      const reason = `Waits for the base to be fetched: ${unfetched.problem}`;
      isMoving ||= !unfetched.isProblemLasting;
      return unfetched.isProblemLasting
        ? { state: "waiting", cause: "forge", reason }
        : { state: "pending", reason };
    }
    if (room <= 0)
      return {
        state: "pending",
        reason: `Waits for its turn: the plan allows ${counted(concurrency, "row")} at once`,
      };
    isMoving ||= places.isOpening;
    if (free <= 0) return { state: "pending", reason: places.why };
    if (inHand >= MAX_IN_HAND && !row.branch)
      return { state: "pending", reason: "Waits for its turn to start" };
    [free, room, inHand] = [free - 1, room - 1, inHand + 1];
    next.starting.push(position);
    return { state: "working" };
  }

  function standingOf(position: RowPosition): Standing & Partial<StoredRow> {
    const { row, run, merged } = position;
    if (row.landed) return row;
    if (merged) {
      // Those that depend on it are looked at once this is written.
      isMoving = true;
      return { state: "landed", landed: merged };
    }
    // A person has retried the run itself.
    if (run && isActive(run)) return { ...standingOfRun(run), task: row.task ?? "recheck", passed: null };
    if (FINAL_CAUSES.includes(row.cause)) return row;
    if (row.task && !run) return beforeRun(position);
    if (!row.task) next.passed.push(position);
    else if (run?.state === "succeeded") next.ended.push(position);
    return row.task && run ? standingOfRun(run) : row;
  }

  // Those that have begun go first, so that work is finished before more is started.
  const inOrder = rows.toSorted((a, b) => Number(!a.row.branch) - Number(!b.row.branch));
  const standings = inOrder.map((position) => {
    const { row } = position;
    const standing = standingOf(position);
    const fields = { cause: null, reason: null, ...standing };
    const differs =
      standing !== row && Object.entries(fields).some(([name, value]) => Reflect.get(row, name) !== value);
    if (differs) next.changes.push({ row, fields });
    return { ...fields, key: row.key };
  });
  return { ...next, wave: standingOfWave(wave, standings, isMoving) };
}

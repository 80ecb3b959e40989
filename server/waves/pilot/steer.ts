import { MusterError } from "../../../shared/error.ts";
import { MUSTER, PERSON } from "../../../shared/history.ts";
import { isActive } from "../../../shared/run.ts";
import { headline, named } from "../../../shared/text.ts";
import type { Project } from "../../agents/project.ts";
import { codeOf } from "../../agents/work.ts";
import { stopChecks } from "../../review/checks/checks.ts";
import { takePushed } from "../../review/pulls/pull-state.ts";
import { stopRun } from "../../runs/steering/control.ts";
import { retryRun } from "../../runs/steering/retry.ts";
import type { Db } from "../../store/database.ts";
import type { Writer } from "../../store/history.ts";
import { oneRow, setAuthorized, wholeWave } from "../authorization.ts";
import {
  isConfirmed,
  openWave,
  rowsOfWaves,
  type StoredWave,
  storedRow,
  storedWave,
  wavesUnderWay,
} from "../queries.ts";
import { UNMERGED } from "./deliver.ts";
import { writeSchedule } from "./pilot.ts";
import { positionOf, type RowPosition } from "./position.ts";
import { pullOf } from "./pull-step.ts";
import { contractOf } from "./row-combo.ts";
import { dismissRun, lostBranchOf, nextRun, standRow, workOf } from "./row-step.ts";
import { schedule, whyHeld } from "./schedule.ts";
import { onRow } from "./stepper.ts";

// What a person does to a wave that is under way.

export function refuseIfOfAnother(project: Project, { driver, name }: StoredWave) {
  if (driver !== null && driver !== project.id)
    throw new MusterError(
      "refused",
      `"${name}" was started by another Muster, or in another folder. Close it, and start the next wave from it.`,
    );
}

function confirmedWave(project: Project, prefix: string) {
  const wave = project.store.read((db) => openWave(db, prefix));
  refuseIfOfAnother(project, wave);
  if (!isConfirmed(wave))
    throw new MusterError(
      "refused",
      `The plan of "${wave.name}" is not confirmed. Confirm it with "muster wave start".`,
    );
  return wave;
}

/** Has pilot look at the wave again. Until it has, the wave counts as running, so that no wait returns too soon. */
export function rouse(writer: Writer, id: string) {
  const wave = storedWave(writer.db, id);
  if (wave.state === "closed") return;
  for (const row of rowsOfWaves(writer.db, [id]))
    if (row.state === "ready" && !whyHeld(wave)) writer.update("waveRow", row, { state: "landing" });
  const touchedAt = Math.max(writer.now, (wave.touchedAt ?? 0) + 1);
  writer.update("wave", wave, {
    state: "running",
    reason: null,
    touchedAt,
    since: wave.state === "running" ? wave.since : writer.now,
  });
}

const allOf = (db: Db, wave: StoredWave) => [wholeWave(wave), ...rowsOfWaves(db, [wave.id]).map(oneRow)];

/** Withdrawing also takes back the leave for single rows. A merge that has not yet moved the base is called off. */
export async function authorizeMerge(project: Project, prefix: string, holds: boolean) {
  const { store } = project;
  const wave = holds ? confirmedWave(project, prefix) : store.read((db) => storedWave(db, prefix));
  await setAuthorized(project, holds ? [wholeWave(wave)] : store.read((db) => allOf(db, wave)), holds);
  if (wave.driver === project.id) await store.write(PERSON, (writer) => rouse(writer, wave.id));
  return wave.id;
}

export const setPaused = (project: Project, prefix: string, isPaused: boolean) =>
  project.store.write(PERSON, (writer) => {
    const wave = openWave(writer.db, prefix);
    refuseIfOfAnother(project, wave);
    if (wave.state === "draft") throw new MusterError("refused", `"${wave.name}" has not started.`);
    writer.update("wave", wave, { isPaused });
    rouse(writer, wave.id);
    return wave.id;
  });

/** So that no row takes the place of the agents that a person stops. */
export const pauseWaves = ({ store, id }: Project) =>
  store.write(PERSON, (writer) => {
    for (const wave of wavesUnderWay(writer.db, id)) writer.update("wave", wave, { isPaused: true });
  });

function rowNamed(rows: RowPosition[], key: string) {
  const found =
    rows.find(({ row }) => row.key === key) ??
    rows.find(({ row }) => row.key.toLowerCase() === key.toLowerCase());
  if (found) return found;
  throw new MusterError(
    "not-found",
    `The wave has no row "${headline(key, 40)}". It has: ${named(rows.map(({ row }) => row.key))}.`,
  );
}

/** The row's fields for another try, or nothing where its run itself goes on. */
async function retried(project: Project, wave: StoredWave, { row, planned, run }: RowPosition) {
  const { cause, reason, task } = row;
  if (await lostBranchOf({ project, row }))
    return { ...nextRun("build"), branch: null, worktree: null, startedAt: null };
  const isAsAsked = row.contract === contractOf(wave.plan, planned);
  if (run && cause === "interrupted" && isAsAsked) {
    await retryRun(project, run.id, {});
    return undefined;
  }
  if (task)
    return nextRun(
      task === "resolve" || !run ? task : "build",
      run ? `The last try ended so. ${reason}` : row.note,
    );
  if (cause === "fails-on-base")
    return nextRun("build", `It passed alone, but not with what has landed since. ${reason}`);
  if (cause === "rejected") return nextRun("build", reason);
  const work = await workOf({ project, wave, row });
  // A hook that refused the commit may have changed files too.
  const isChanged = cause === "changed" || (await codeOf(project, work)).tree !== row.passed?.tree;
  if (!isChanged) return { state: "landing", conflicts: 0 } as const;
  if (pullOf({ project, row })?.state === "open") await takePushed(project, work);
  return nextRun("recheck");
}

/** Without a key, every row that is blocked. */
export async function retryRows(project: Project, prefix: string, key?: string) {
  const { store } = project;
  const wave = confirmedWave(project, prefix);
  const { rows } = store.read((db) => positionOf(db, wave));
  const asked = key === undefined ? rows : [rowNamed(rows, key)];
  const blocked = asked.filter(({ row }) => row.state === "blocked");
  if (blocked.length === 0)
    throw new MusterError(
      "refused",
      key === undefined
        ? "No row is blocked."
        : `Row ${key} is ${asked[0]?.row.state}. Only a blocked row is retried.`,
    );
  for (const position of blocked) {
    const { id, since } = position.row;
    await onRow(id, async () => {
      // A second click has nothing left to do.
      if (store.read((db) => storedRow(db, id)).since !== since) return;
      const fields = await retried(project, wave, position);
      await store.write(PERSON, (writer) => {
        if (fields) standRow(writer, id, fields);
        rouse(writer, wave.id);
      });
    });
  }
  return wave.id;
}

/** A person's leave to commit and merge the files that one row has passed with. Pilot does so in its turn. */
export async function mergeRow(project: Project, prefix: string, key: string) {
  const wave = confirmedWave(project, prefix);
  const { row } = rowNamed(project.store.read((db) => positionOf(db, wave)).rows, key);
  if (wave.isPaused) throw new MusterError("refused", `"${wave.name}" is paused. Resume it first.`);
  if (row.state !== "ready" && row.state !== "landing")
    throw new MusterError("refused", `Row ${row.key} is ${row.state}. Only a row that has passed is merged.`);
  await setAuthorized(project, [oneRow(row)], true);
  await project.store.write(PERSON, (writer) => rouse(writer, wave.id));
  return wave.id;
}

/** A row on its way to the base goes no further, and the carry-over speaks for its run. */
function standStill(writer: Writer, { row }: RowPosition) {
  if (row.state === "landing") standRow(writer, row.id, UNMERGED);
  if (row.run) dismissRun(writer, row.run);
}

/** Brings a wave to rest, so that its rows say what is so. Their work is kept. */
export async function standDown(project: Project, id: string) {
  const { store } = project;
  const wave = store.read((db) => storedWave(db, id));
  await setAuthorized(
    project,
    store.read((db) => allOf(db, wave)),
    false,
  );
  if (wave.driver === null || wave.state === "closed") return;
  await store.write(PERSON, (writer) => writer.update("wave", storedWave(writer.db, id), { isPaused: true }));
  const position = () => store.read((db) => positionOf(db, storedWave(db, id)));
  for (const { row } of position().rows) {
    if (row.state === "landing")
      await workOf({ project, wave, row }).then(
        (work) => stopChecks(project, work),
        () => {},
      );
    await onRow(row.id, async () => {});
  }
  await Promise.all(
    position().rows.flatMap(({ run }) => (run && isActive(run) ? stopRun(project, run.id) : [])),
  );
  await store.write(MUSTER, (writer) => {
    const now = storedWave(writer.db, id);
    writeSchedule(
      writer,
      now,
      schedule(positionOf(writer.db, now), project.places(), () => false),
    );
    for (const after of positionOf(writer.db, now).rows) standStill(writer, after);
  });
}

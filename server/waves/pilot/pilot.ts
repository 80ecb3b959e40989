import { type Entity, MUSTER } from "../../../shared/history.ts";
import type { Project } from "../../agents/project.ts";
import { changedSince, latestSeq, type Writer } from "../../store/history.ts";
import { rowsOfWaves, type StoredWave, storedWave, wavesUnderWay } from "../queries.ts";
import { positionOf } from "./position.ts";
import { standRow } from "./row-step.ts";
import { type Schedule, schedule } from "./schedule.ts";
import { createStepper } from "./stepper.ts";

// With nothing written, pilot still looks this often: for a branch moved by hand, a free place, or a wait that is over.
const LOOK_MS = 500;
// A look reads every row, so the many writes within a run's steps do not call for one.
const NEWS: Entity[] = ["wave", "waveRow", "run", "landing", "pull", "ticket"];

/** By project. Each resolves once pilot has said what the record means for the rows that have passed. */
export const catchUps = new Map<string, () => Promise<void>>();

export function writeSchedule(writer: Writer, wave: StoredWave, next: Pick<Schedule, "changes" | "wave">) {
  for (const { row, fields } of next.changes) standRow(writer, row.id, fields);
  writer.update("wave", wave, {
    ...next.wave,
    since: next.wave.state === wave.state ? wave.since : writer.now,
  });
}

/** Drives a project's waves. It keeps nothing that a restart would lose. Returns the way to stop. */
export function watchWaves(project: Project, onError: (error: unknown) => void) {
  const { store } = project;
  const halt = new AbortController();
  const stepper = createStepper(project, halt.signal, { onEnd: () => wake(true), onError });
  let [seen, seenAt] = [-1, 0];
  let flying: Promise<unknown> | undefined;
  let isWanted = false;
  let isForced = false;

  async function fly(id: string, isByClock: boolean) {
    const decide = (db: Writer["db"], now: StoredWave) => {
      const position = positionOf(db, now);
      const queued = position.rows.filter(stepper.waitsToLand).length;
      return schedule(position, project.places(), stepper.isStarting, queued);
    };
    if (isByClock) await stepper.noticeHands(store.read((db) => rowsOfWaves(db, [id])));
    const wave = store.read((db) => storedWave(db, id));
    const next = store.read((db) => decide(db, wave));
    stepper.beginDue(wave, next);
    if (next.changes.length > 0 || next.wave.state !== wave.state || next.wave.reason !== wave.reason)
      await store.write(MUSTER, (writer) => {
        const now = storedWave(writer.db, wave.id);
        if (now.state !== "closed") writeSchedule(writer, now, decide(writer.db, now));
      });
  }

  async function flyAll(forced: boolean) {
    const [seq, isByClock] = [store.read(latestSeq), Date.now() - seenAt >= LOOK_MS];
    const isDue =
      isByClock ||
      forced ||
      store.read((db) => changedSince(db, seen, seq)).some(({ entity }) => NEWS.includes(entity));
    [seen, seenAt] = [seq, isByClock ? Date.now() : seenAt];
    if (!isDue) return;
    for (const { id } of store.read((db) => wavesUnderWay(db, project.id)))
      if (!halt.signal.aborted) await fly(id, isByClock).catch(onError);
  }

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
    seenAt = 0;
    // A step that was under way may have missed the news.
    for (let round = 0; round < 2; round++) {
      await flying;
      await stepper.deliveriesEnded();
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
    await stepper.allEnded();
  };
}

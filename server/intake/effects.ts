import { setTimeout as delay } from "node:timers/promises";
import type { Db } from "../store/database.ts";
import type { ProjectStore } from "../store/project-store.ts";

type Effects<Row> = {
  /** The rows that a person has approved, and that are not settled yet. */
  due(db: Db): Row[];
  carryOut(row: Row, stop: AbortSignal): Promise<unknown>;
  /** How long a stop waits for what is under way, before it cuts that short. */
  graceMs?: number;
};

/** Carries out each row that is due, and never one row twice at a time. Returns the way to stop. */
export function watchEffects<Row extends { id: string }>(
  store: ProjectStore,
  { due, carryOut, graceMs }: Effects<Row>,
  onError: (error: unknown) => void,
) {
  const stop = new AbortController();
  const underWay = new Map<string, Promise<unknown>>();

  function look() {
    try {
      // A lost record is reported where the project is opened.
      if (!store.isAsOpened()) return;
      for (const row of store.read(due).filter(({ id }) => !underWay.has(id))) {
        const done = carryOut(row, stop.signal).catch((error) => stop.signal.aborted || onError(error));
        underWay.set(
          row.id,
          done.finally(() => underWay.delete(row.id)),
        );
      }
    } catch (error) {
      onError(error);
    }
  }

  const stopWatching = store.watch(look);
  look();
  return async () => {
    stopWatching();
    if (graceMs)
      await Promise.race([Promise.all(underWay.values()), delay(graceMs, undefined, { ref: false })]);
    stop.abort();
  };
}

import type { Project } from "../../agents/project.ts";
import { requestsIn } from "../queries.ts";
import { createWork } from "./creation.ts";

/** Creates the work of each request that was approved here. Returns the way to stop. */
export function watchWork(project: Project, onError: (error: unknown) => void) {
  const stop = new AbortController();
  const underWay = new Set<string>();

  function look() {
    for (const { id, driver, approval } of project.store.read((db) => requestsIn(db, ["creating_issue"]))) {
      if (driver !== project.id || !approval || underWay.has(id)) continue;
      underWay.add(id);
      createWork(project, id, approval, stop.signal)
        .catch((error) => stop.signal.aborted || onError(error))
        .finally(() => underWay.delete(id));
    }
  }

  function lookSafely() {
    try {
      if (project.store.isAsOpened()) look();
    } catch (error) {
      onError(error);
    }
  }

  const stopWatching = project.store.watch(lookSafely);
  lookSafely();
  // A silent forge must not hold up a restart. The recorded attempt tells the next server what to look for.
  return async () => {
    stopWatching();
    stop.abort();
  };
}

import { and, eq, inArray, isNotNull } from "drizzle-orm";
import { MUSTER } from "../../../shared/history.ts";
import { ACTIVE_STATES } from "../../../shared/run.ts";
import type { Project } from "../../agents/project.ts";
import { runRow } from "../../runs/queries.ts";
import { requestStop } from "../../runs/steering/control.ts";
import type { Db } from "../../store/database.ts";
import { latestSeq, type Writer } from "../../store/history.ts";
import { prepared } from "../../store/prepared.ts";
import { requests, runs } from "../../store/tables/project-tables.ts";
import { audit } from "../audit.ts";
import { followExtraction, startExtraction } from "./extraction.ts";

// A burst at the webhook must not crowd out the user's own agents.
const AT_ONCE = 2;

const selectOpen = prepared((db) =>
  db
    .select()
    .from(requests)
    .where(and(inArray(requests.state, ["received", "extracting"]), isNotNull(requests.provider)))
    .orderBy(requests.since),
);

const selectActive = prepared((db) =>
  db
    .select({ id: runs.id, isStopping: runs.stopRequested, request: requests })
    .from(runs)
    .innerJoin(requests, eq(runs.request, requests.id))
    .where(inArray(runs.state, ACTIVE_STATES)),
);

/** The runs for whose draft no request waits any more. */
const unwantedRuns = (db: Db) =>
  selectActive(db)
    .all()
    .filter(
      ({ id, isStopping, request: { state, run, deletedAt } }) =>
        !isStopping && (state !== "extracting" || run !== id || deletedAt !== null),
    );

function stopUnwanted(writer: Writer) {
  for (const { id, request } of unwantedRuns(writer.db)) {
    requestStop(writer, runRow(writer.db, id), "Its request no longer waits for this draft");
    if (request.state !== "validation_failed")
      audit(writer, request.id, "extraction-stopped", "Stopped an extraction that is no longer needed.");
  }
}

/** Drafts the requests that have a provider. It keeps nothing that a restart would lose. Returns the way to stop. */
export function watchExtractions(project: Project, onError: (error: unknown) => void) {
  const { store } = project;
  let seen = -1;
  let isHalted = false;
  let looking: Promise<unknown> | undefined;

  const waiting = (state: "received" | "extracting") =>
    store
      .read((db) => selectOpen(db).all())
      .filter((request) => request.state === state && request.deletedAt === null);

  async function look() {
    if (store.read(unwantedRuns).length > 0) await store.write(MUSTER, stopUnwanted);
    for (const request of waiting("extracting")) await followExtraction(project, request).catch(onError);
    const next = waiting("received").find(({ driver }) => driver === project.id);
    if (next && !isHalted && store.read((db) => selectActive(db).all()).length < AT_ONCE)
      await startExtraction(project, next);
  }

  /** Each start is a write, and so calls for one more look. */
  async function catchUp() {
    while (!isHalted && seen !== store.read(latestSeq)) {
      const seq = store.read(latestSeq);
      await look();
      seen = seq;
    }
  }

  function wake() {
    looking ??= new Promise(setImmediate)
      .then(catchUp)
      .catch((error) => store.isAsOpened() && onError(error))
      .finally(() => {
        looking = undefined;
      });
  }

  const stopWatching = store.watch(wake);
  wake();
  return async () => {
    isHalted = true;
    stopWatching();
    await looking;
  };
}

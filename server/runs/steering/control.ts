import { MusterError } from "../../../shared/error.ts";
import { PERSON } from "../../../shared/history.ts";
import { isActive, type Run } from "../../../shared/run.ts";
import type { Project } from "../../agents/project.ts";
import { limitedAgentRows, listAgents, liveAgentRows } from "../../agents/queries.ts";
import { syncAgent } from "../../agents/sync.ts";
import type { Db } from "../../store/database.ts";
import type { Writer } from "../../store/history.ts";
import { waitFor } from "../../store/project-store.ts";
import { withEvent } from "../engine/log.ts";
import { nextMoves } from "../engine/next-move.ts";
import { positionOf } from "../engine/position.ts";
import { activeRunIds, type RunRow, runRow } from "../queries.ts";
import { getRun } from "../view.ts";

// Past this the answer shows the run as it stands; the engine goes on.
const ANSWER_MS = 15_000;

async function once({ store }: Project, id: string, holds: (db: Db) => boolean): Promise<Run> {
  await waitFor(store, (db) => holds(db) || undefined, ANSWER_MS);
  return getRun(store, id);
}

/** The run, once the engine has done what it can do at once. A wait that follows then sees no stale state. */
export const onceUnderWay = (project: Project, id: string) =>
  once(project, id, (db) =>
    nextMoves(positionOf(db, id), Date.now()).every(({ kind }) => kind === "perform"),
  );

export function refuseIfEnded(run: RunRow) {
  if (!isActive(run))
    throw new MusterError("refused", `The run has ended (${run.state}). Retry it to go on.`);
}

export function requestStop(writer: Writer, run: RunRow, why = "A person stopped the run") {
  if (isActive(run) && !run.stopRequested)
    writer.update("run", run, { stopRequested: true, ...withEvent(writer, run, why) });
}

export async function stopRun(project: Project, prefix: string): Promise<Run> {
  const id = await project.store.write(PERSON, (writer) => {
    const run = runRow(writer.db, prefix);
    requestStop(writer, run);
    return run.id;
  });
  return once(project, id, (db) => !isActive(runRow(db, id)));
}

export async function setPaused(project: Project, prefix: string, isPaused: boolean): Promise<Run> {
  const id = await project.store.write(PERSON, (writer) => {
    const run = runRow(writer.db, prefix);
    refuseIfEnded(run);
    const event = withEvent(writer, run, `A person ${isPaused ? "paused" : "resumed"} the run`);
    if (run.isPaused !== isPaused) writer.update("run", run, { isPaused, ...event });
    return run.id;
  });
  return onceUnderWay(project, id);
}

/** Stops every run and agent of a project. Returns the agents that were live. */
export async function stopAll(project: Project) {
  const ids = await project.store.write(PERSON, (writer) => {
    for (const id of activeRunIds(writer.db)) requestStop(writer, runRow(writer.db, id));
    for (const row of limitedAgentRows(writer.db)) writer.update("agent", row, { retryAt: null });
    // All at once, so that no queued agent takes the place of one that has just been stopped.
    const live = liveAgentRows(writer.db);
    for (const row of live) writer.update("agent", row, { stoppedBy: row.stoppedBy ?? "person" });
    return live.map(({ id }) => id);
  });
  await Promise.all(ids.map((id) => syncAgent(project, id)));
  return project.store.read((db) => listAgents(db, ids));
}

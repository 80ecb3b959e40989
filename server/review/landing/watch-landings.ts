import { setTimeout as sleep } from "node:timers/promises";
import { MUSTER } from "../../../shared/history.ts";
import type { Project } from "../../agents/project.ts";
import { begunLandings, completeLanding } from "../../record/landings.ts";
import { contains, refOf } from "../../worktrees/git/branches.ts";
import { oneAtATime } from "./turns.ts";

// The git of a server that was killed may still be moving the base.
const GIVE_UP_MS = 60_000;
const LOOK_AGAIN_MS = 1000;

/** Finishes the record of merges that a crash cut short. True once none is left open. */
export async function settleLandings({ store, root, id }: Project) {
  for (const row of store.read((db) => begunLandings(db, id))) {
    const isFact = await contains(root, refOf(row.baseBranch), row.commit).catch(() => false);
    if (isFact) await store.write(MUSTER, (writer) => completeLanding(writer, row));
    else if (Date.now() - row.at > GIVE_UP_MS)
      await store.write(MUSTER, (writer) => writer.update("landing", row, { state: "abandoned" }));
  }
  return store.read((db) => begunLandings(db, id)).length === 0;
}

export function watchLandings(project: Project, onError: (error: unknown) => void) {
  const stop = new AbortController();
  async function settleAll() {
    while (!(await oneAtATime(project, () => settleLandings(project))))
      await sleep(LOOK_AGAIN_MS, undefined, { signal: stop.signal });
  }
  const settling = settleAll().catch((error) => stop.signal.aborted || onError(error));
  return async () => {
    stop.abort();
    await settling;
  };
}

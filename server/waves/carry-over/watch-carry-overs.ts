import { and, eq, gte, isNull, sql } from "drizzle-orm";
import { MUSTER } from "../../../shared/history.ts";
import { repeat } from "../../../shared/repeat.ts";
import type { Project } from "../../agents/project.ts";
import type { Db } from "../../store/database.ts";
import { latestSeq } from "../../store/history.ts";
import { landings, waveRows, waves } from "../../store/tables/project-tables.ts";
import { HEADS } from "../../worktrees/git/branches.ts";
import { storedRow } from "../queries.ts";
import { writeCarryOver } from "./carry-over.ts";
import { settleOpenedDiffs } from "./opened-diffs.ts";

const LOOK_MS = 1000;

/** The rows that no wave flies any more, and whose branches have been merged. */
const lateLandings = (db: Db, driver: string) =>
  db
    .select({ id: waveRows.id, wave: waves.id, commit: landings.commit })
    .from(waves)
    .innerJoin(waveRows, and(eq(waveRows.wave, waves.id), isNull(waveRows.landed)))
    .innerJoin(landings, eq(landings.work, sql`${HEADS} || ${waveRows.branch}`))
    .where(
      and(
        eq(waves.driver, driver),
        eq(waves.state, "closed"),
        isNull(waves.next),
        eq(landings.driver, driver),
        eq(landings.state, "landed"),
        eq(landings.baseBranch, waves.base),
        gte(landings.at, waves.createdAt),
      ),
    )
    .all();

/** Moves the rows that were merged after closing to the merged side of their carry-over. */
export async function takeLateLandings(project: Project) {
  for (const { id, wave, commit } of project.store.read((db) => lateLandings(db, project.id))) {
    await project.store.write(MUSTER, (writer) => {
      const landed = {
        state: "landed",
        landed: commit,
        reason: null,
        cause: null,
        since: writer.now,
      } as const;
      // A look at its diff counts again once it is known to be of the change that landed.
      writer.update("waveRow", storedRow(writer.db, id), { ...landed, diffOpenedAt: null });
      writeCarryOver(writer, wave);
    });
    await settleOpenedDiffs(project, wave);
  }
}

/** Returns the way to stop. */
export function watchCarryOvers(project: Project, onError: (error: unknown) => void) {
  let seen = -1;
  async function look() {
    const seq = project.store.read(latestSeq);
    if (seq !== seen) await takeLateLandings(project);
    seen = seq;
  }
  return repeat(look, { firstMs: LOOK_MS, pauseMs: LOOK_MS }, onError);
}

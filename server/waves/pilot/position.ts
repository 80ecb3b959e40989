import { and, eq } from "drizzle-orm";
import type { Obstacles } from "../../../shared/ticket.ts";
import type { PlanRow } from "../../../shared/wave/wave-plan.ts";
import type { PullRow } from "../../record/pulls.ts";
import { blockersOf } from "../../record/ticket-queries.ts";
import type { RunRow } from "../../runs/queries.ts";
import type { Db } from "../../store/database.ts";
import { preparedForIds } from "../../store/ids.ts";
import { landings, runs } from "../../store/tables/project-tables.ts";
import { refOf } from "../../worktrees/git/branches.ts";
import { rowsOfWaves, type StoredRow, type StoredWave } from "../queries.ts";
import { unfetchedMerges } from "./forge-base.ts";
import { type Halt, haltOf } from "./run-halt.ts";

export type RunBrief = Pick<RunRow, "id" | "state"> & { halt?: Halt };

/** A row, with what the record knows of its run, its ticket and its branch. */
export type RowPosition = {
  row: StoredRow;
  planned: PlanRow;
  run?: RunBrief;
  /** The commit that git or the forge has been seen to hold it in. */
  merged?: string;
  /** The open tickets that it waits for, once the rows that it depends on have landed. */
  blockers: Obstacles["blockers"];
  /** Why the forge's merge of a row that it depends on is not here yet. */
  unfetched?: Pick<PullRow, "problem" | "isProblemLasting">;
};

export type WavePosition = { wave: StoredWave; rows: RowPosition[] };

const runsOf = preparedForIds((db, isListed) =>
  db.select({ id: runs.id, state: runs.state, reason: runs.reason }).from(runs).where(isListed(runs.id)),
);

const briefsOf = (db: Db, ids: string[]) =>
  runsOf(db, ids).map((run): RunBrief => {
    const goesOn = run.state === "running" || run.state === "succeeded";
    return goesOn ? run : { ...run, halt: haltOf(db, run) };
  });

const landingsOf = preparedForIds((db, isListed) =>
  db
    .select({
      work: landings.work,
      commit: landings.commit,
      at: landings.at,
      driver: landings.driver,
      into: landings.baseBranch,
    })
    .from(landings)
    .where(and(isListed(landings.work), eq(landings.state, "landed"))),
);

export function positionOf(db: Db, wave: StoredWave): WavePosition {
  const stored = new Map(rowsOfWaves(db, [wave.id]).map((row) => [row.key, row]));
  const open = [...stored.values()].filter(({ landed }) => !landed);
  const carried = new Map(wave.plan.rows.map(({ id, on }) => [id, on]));
  const workOf = ({ key, branch }: StoredRow) => [branch ?? carried.get(key) ?? []].flat().map(refOf)[0];
  const briefs = new Map(
    briefsOf(
      db,
      open.flatMap(({ run }) => run ?? []),
    ).map((run) => [run.id, run]),
  );
  const merges = landingsOf(
    db,
    open.flatMap((row) => workOf(row) ?? []),
  ).filter(({ driver, into }) => driver === wave.driver && into === wave.base);
  const unfetchedOn = unfetchedMerges(db, wave);
  const rows = wave.plan.rows.flatMap((planned) => {
    const row = stored.get(planned.id);
    if (!row) return [];
    const isNext = !row.landed && !row.run && planned.dependsOn.every((id) => stored.get(id)?.landed);
    const merge = merges.findLast(
      ({ work, at }) => work === workOf(row) && at >= (row.startedAt ?? wave.createdAt),
    );
    const blockers = isNext && !row.branch ? blockersOf(db, row.ticket) : [];
    const unfetched = planned.dependsOn
      .map((id) => unfetchedOn.get(stored.get(id)?.branch ?? ""))
      .find(Boolean);
    return { row, planned, run: briefs.get(row.run ?? ""), merged: merge?.commit, blockers, unfetched };
  });
  return { wave, rows };
}

import { and, eq, inArray, isNull, lt, or } from "drizzle-orm";
import type { Attention, Finish } from "../../shared/attention.ts";
import { ciState } from "../../shared/pull.ts";
import type { Cause } from "../../shared/wave/wave.ts";
import { standingPullRow } from "../record/pulls.ts";
import type { Db } from "../store/database.ts";
import type { Writer } from "../store/history.ts";
import { waves } from "../store/tables/project-tables.ts";
import { UNCONFIRMED } from "../waves/pilot/schedule.ts";
import { isConfirmed, rowsOfWaves, type StoredRow, type StoredWave, storedWave } from "../waves/queries.ts";

type Item = Omit<Attention, "project">;

// Such a row speaks through its run.
const OF_RUNS: Cause[] = ["asked", "quiet", "design-problem", "failed", "interrupted"];

/** Nobody is asked to merge what CI has yet to pass. */
function awaitsCi(db: Db, { driver }: StoredWave, { cause, branch }: StoredRow) {
  const pull = cause === "unmerged" && driver && branch ? standingPullRow(db, driver, branch) : undefined;
  return pull?.state === "open" && !pull.problem && ciState(pull.jobs ?? []) === "running";
}

function itemsOf(db: Db, wave: StoredWave): Item[] {
  const { id, name, plan, since } = wave;
  const titles = new Map(plan.rows.map((row) => [row.id, row.title]));
  const needy = rowsOfWaves(db, [id]).filter(({ key, cause }) => titles.has(key) && cause);
  const ofRows = needy
    .filter(({ cause }) => cause && !OF_RUNS.includes(cause))
    .filter((row) => row.since > (row.dismissedAt ?? 0) && !awaitsCi(db, wave, row))
    .map(
      ({ key, state, since, reason }): Item => ({
        kind: state === "blocked" ? "error" : "input",
        wave: id,
        row: key,
        name: `${key} · ${titles.get(key)}`,
        since,
        reason: reason ?? "",
      }),
    );
  // With no row to speak for it, it is held by a limit. A pause is the person's own doing.
  const ofLimit = needy.length === 0 && !wave.isPaused && wave.reason;
  const reason = isConfirmed(wave) ? ofLimit : UNCONFIRMED;
  const isStalled = reason && wave.state === "waiting" && since > (wave.dismissedAt ?? 0);
  return isStalled ? [...ofRows, { kind: "input", wave: id, name, since, reason }] : ofRows;
}

/** The rows that pilot can take no further, and waves that a limit or a changed plan holds. */
export const wavesIn = (db: Db) =>
  db
    .select()
    .from(waves)
    .where(inArray(waves.state, ["running", "waiting"]))
    .all()
    .flatMap((wave) => itemsOf(db, wave));

export const finishedWaves = (db: Db): Omit<Finish, "kind" | "project">[] =>
  db
    .select({ wave: waves.id, name: waves.name, since: waves.since })
    .from(waves)
    .where(
      and(eq(waves.state, "succeeded"), or(isNull(waves.dismissedAt), lt(waves.dismissedAt, waves.since))),
    )
    .all();

export function dismissInWave(writer: Writer, prefix: string, key: string | undefined) {
  const dismissedAt = writer.now;
  const wave = storedWave(writer.db, prefix);
  const row = rowsOfWaves(writer.db, [wave.id]).find((row) => row.key === key);
  if (row) writer.update("waveRow", row, { dismissedAt });
  else if (key === undefined) writer.update("wave", wave, { dismissedAt });
}

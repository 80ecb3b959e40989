import { and, eq, inArray, isNull, type SQL, sql } from "drizzle-orm";
import { MusterError } from "../../shared/error.ts";
import type { Db } from "../store/database.ts";
import { preparedForIds, present, resolveId } from "../store/ids.ts";
import { prepared } from "../store/prepared.ts";
import { waveRows, waves } from "../store/tables/project-tables.ts";

export type StoredWave = typeof waves.$inferSelect;
export type StoredRow = typeof waveRows.$inferSelect;

const selectWaves = (db: Db, where?: SQL) => db.select().from(waves).where(where).orderBy(sql`rowid`);

export const allWaves = (db: Db): StoredWave[] => selectWaves(db, isNull(waves.deletedAt)).all();

export const wavesById = preparedForIds<StoredWave>((db, isListed) => selectWaves(db, isListed(waves.id)));

export const storedWave = (db: Db, prefix: string) =>
  present(wavesById(db, [resolveId(db, "wave", prefix)])[0]);

const underWay = prepared((db) =>
  selectWaves(
    db,
    and(eq(waves.driver, sql.placeholder("driver")), inArray(waves.state, ["running", "waiting"])),
  ),
);

export const wavesUnderWay = (db: Db, driver: string): StoredWave[] => underWay(db).all({ driver });

export const rowsOfWaves = preparedForIds<StoredRow>((db, isListed) =>
  db.select().from(waveRows).where(isListed(waveRows.wave)).orderBy(sql`rowid`),
);

export const rowsById = preparedForIds<StoredRow>((db, isListed) =>
  db.select().from(waveRows).where(isListed(waveRows.id)),
);

export const storedRow = (db: Db, id: string) => present(rowsById(db, [id])[0]);

export const isConfirmed = ({ version, confirmedVersion }: StoredWave) => version === confirmedVersion;

/** The wave, unless it is closed or its plan is not the version that the person has seen. */
export function openWave(db: Db, prefix: string, version?: number) {
  const wave = storedWave(db, prefix);
  if (wave.state === "closed")
    throw new MusterError("refused", `"${wave.name}" is closed. Start the next wave from its carry-over.`);
  if (version !== undefined && version !== wave.version)
    throw new MusterError("refused", "The plan has changed since it was shown. Look at it again.");
  return wave;
}

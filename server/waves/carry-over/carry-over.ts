import { MusterError } from "../../../shared/error.ts";
import { PERSON } from "../../../shared/history.ts";
import type { NewLearning } from "../../../shared/learning.ts";
import { utcDayOf } from "../../../shared/text.ts";
import { carryOverOf } from "../../../shared/wave/wave-carry-over.ts";
import type { Project } from "../../agents/project.ts";
import type { Db } from "../../store/database.ts";
import type { Writer } from "../../store/history.ts";
import { droppedRows } from "../plan/dropped-rows.ts";
import { rowsOfWaves, storedWave } from "../queries.ts";
import { viewRows } from "../view.ts";
import { appendLearning } from "./learnings.ts";

export function closedWave(db: Db, prefix: string) {
  const wave = storedWave(db, prefix);
  if (wave.state === "closed") return wave;
  throw new MusterError("refused", `"${wave.name}" has no carry-over yet. Close it first.`);
}

/** Writes a closed wave's carry-over from its rows, which can still land, or have their diffs opened. */
export function writeCarryOver(writer: Writer, id: string) {
  const wave = storedWave(writer.db, id);
  if (wave.state !== "closed") return;
  const dropped = droppedRows(wave.plan, rowsOfWaves(writer.db, [id]));
  const carryOver = carryOverOf(viewRows(writer.db, wave, []), wave.since);
  writer.update("wave", wave, { carryOver: dropped.length > 0 ? { ...carryOver, dropped } : carryOver });
}

/** The app no longer opens on a carry-over that is put aside. The next wave can still be made from it. */
export const putAside = ({ store }: Project, prefix: string, holds: boolean) =>
  store.write(PERSON, (writer) => {
    const wave = closedWave(writer.db, prefix);
    writer.update("wave", wave, { dismissedAt: holds ? Math.max(writer.now, wave.since) : null });
    return wave.id;
  });

export function learnFrom(project: Project, prefix: string, { row: key, ...told }: NewLearning) {
  const { name, row } = project.store.read((db) => {
    const wave = storedWave(db, prefix);
    return { name: wave.name, row: viewRows(db, wave, []).find(({ id }) => id === key) };
  });
  if (!row) throw new MusterError("not-found", `"${name}" has no row "${key}". See "muster wave show".`);
  const mechanism = told.mechanism ?? (row.cause && row.reason);
  if (!mechanism)
    throw new MusterError("invalid", `Row ${key} tells of nothing that went wrong. Give the mechanism.`);
  const source = `row ${key} of the wave "${name}", ${utcDayOf(Date.now())}`;
  appendLearning(project, { title: told.title ?? row.title, mechanism, changed: told.changed, source });
}

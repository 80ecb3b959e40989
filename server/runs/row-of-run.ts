import { and, eq } from "drizzle-orm";
import type { Db } from "../store/database.ts";
import { waveRows } from "../store/tables/project-tables.ts";
import type { RunRow } from "./queries.ts";

/** The row of a wave that a run works for, by its id in the plan. */
export function rowOfRun(db: Db, { id, wave, ticket }: Pick<RunRow, "id" | "wave" | "ticket">) {
  if (!wave || !ticket) return undefined;
  return db
    .select({ key: waveRows.key, runs: waveRows.runs })
    .from(waveRows)
    .where(and(eq(waveRows.wave, wave), eq(waveRows.ticket, ticket)))
    .all()
    .find(({ runs }) => runs.includes(id))?.key;
}

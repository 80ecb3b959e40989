import { desc, eq } from "drizzle-orm";
import type { Db } from "../store/database.ts";
import { waveRows, waves } from "../store/tables/project-tables.ts";

/** The row that started this run of a ticket or, without a run, the ticket's latest. */
export const rowOfTicket = (db: Db, ticket: string, run?: string) =>
  db
    .select({ wave: waves.id, name: waves.name, row: waveRows.key, runs: waveRows.runs })
    .from(waveRows)
    .innerJoin(waves, eq(waves.id, waveRows.wave))
    .where(eq(waveRows.ticket, ticket))
    .orderBy(desc(waves.createdAt))
    .all()
    .find(({ runs }) => !run || runs.includes(run)) ?? null;

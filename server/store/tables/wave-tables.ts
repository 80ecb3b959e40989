import { index, integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { Cause, RowState, WaveState } from "../../../shared/wave/wave.ts";
import type { CarryOver } from "../../../shared/wave/wave-carry-over.ts";
import type { WavePlan } from "../../../shared/wave/wave-plan.ts";
import type { Code } from "../../../shared/work.ts";
import { flag, json } from "./columns.ts";

// Whether pilot may merge is kept in the home's database, which no agent is pointed to.

export const waves = sqliteTable(
  "waves",
  {
    id: text().primaryKey(),
    /** As on runs, from its confirmation on. */
    driver: text(),
    name: text().notNull(),
    state: text().$type<WaveState>().notNull(),
    reason: text(),
    since: integer().notNull(),
    isPaused: flag().default(false),
    plan: json<WavePlan>().notNull(),
    version: integer().notNull(),
    confirmedVersion: integer(),
    base: text(),
    /** As they were when it was first confirmed. */
    learnings: text(),
    /** The run that drafted it. */
    source: text(),
    /** The latest run that gave a second opinion on it. */
    opinion: text(),
    from: text(),
    next: text(),
    carryOver: json<CarryOver>(),
    dismissedAt: integer(),
    /** Set to have pages read it again. */
    touchedAt: integer(),
    createdAt: integer().notNull(),
    deletedAt: integer(),
  },
  (table) => [index("waves_state").on(table.state)],
);

/** How far a confirmed row has come. */
export const waveRows = sqliteTable(
  "wave_rows",
  {
    id: text().primaryKey(),
    wave: text()
      .notNull()
      .references(() => waves.id),
    /** Its id in the plan. */
    key: text().notNull(),
    ticket: text().notNull(),
    /** Confirming made its ticket. */
    ownsTicket: flag(),
    state: text().$type<RowState>().notNull(),
    reason: text(),
    cause: text().$type<Cause>(),
    since: integer().notNull(),
    goal: text(),
    /** Tells whether the plan still asks for what its worker was given. */
    contract: text(),
    /** Why its worker gets it again. */
    note: text(),
    runs: json<string[]>().notNull().default([]),
    /** What its next run is to do. It is null once that run has passed. */
    task: text().$type<"build" | "resolve" | "recheck">(),
    /** That run, once it is accepted. */
    run: text(),
    worktree: text(),
    branch: text(),
    /** What its work must pass besides the project's checks. */
    verify: json<string[]>().notNull(),
    /** The code that its run passed. */
    passed: json<Code>(),
    /** The latest commit that has been seen to hold exactly that code. */
    committed: text(),
    /** The conflicts that have gone to its worker. */
    conflicts: integer().notNull().default(0),
    landed: text(),
    diffOpenedAt: integer(),
    /** The files of the last diff that a person opened. */
    diffSeen: text(),
    dismissedAt: integer(),
    startedAt: integer(),
  },
  (table) => [
    index("wave_rows_wave").on(table.wave),
    index("wave_rows_branch").on(table.branch),
    index("wave_rows_ticket").on(table.ticket),
  ],
);

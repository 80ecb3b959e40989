import { and, eq, exists, sql } from "drizzle-orm";
import type { Db } from "../store/database.ts";
import { attempts, runs } from "../store/tables/project-tables.ts";

/** Holds for an attempt that has read this work's diff for a review. */
export const isGatheringOf = (work: string) =>
  and(
    sql`${attempts.definition} ->> 'action' = 'gather-diff'`,
    sql`${attempts.handoff} ->> '$.data.work' = ${work}`,
  );

/** Holds for a run with such an attempt. */
export const hasGathered = (db: Db, work: string) =>
  exists(
    db
      .select({ id: attempts.id })
      .from(attempts)
      .where(and(eq(attempts.run, runs.id), isGatheringOf(work))),
  );

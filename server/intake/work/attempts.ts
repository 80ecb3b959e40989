import { eq, sql } from "drizzle-orm";
import type { Db } from "../../store/database.ts";
import { requestAttempts } from "../../store/tables/project-tables.ts";

export type WorkAttempt = typeof requestAttempts.$inferSelect;

export const attemptsOf = (db: Db, request: string): WorkAttempt[] =>
  db.select().from(requestAttempts).where(eq(requestAttempts.request, request)).orderBy(sql`rowid`).all();

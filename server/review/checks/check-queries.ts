import { and, desc, eq, inArray, isNull, sql } from "drizzle-orm";
import type { CheckRun } from "../../../shared/check-run.ts";
import type { Verdict } from "../../../shared/verdict.ts";
import { type Code, isSameCode } from "../../../shared/work.ts";
import type { Judged } from "../../record/verdicts.ts";
import type { Db } from "../../store/database.ts";
import { present } from "../../store/ids.ts";
import { prepared } from "../../store/prepared.ts";
import { checkRuns, verdicts } from "../../store/tables/project-tables.ts";

export type CheckRunRow = typeof checkRuns.$inferSelect;

const byId = prepared((db) =>
  db
    .select()
    .from(checkRuns)
    .where(eq(checkRuns.id, sql.placeholder("id"))),
);

export const checkRunRow = (db: Db, id: string) => present(byId(db).get({ id }));

const unended = prepared((db) =>
  db.select().from(checkRuns).where(isNull(checkRuns.endedAt)).orderBy(sql`rowid`),
);

/** Oldest first. */
export const openCheckRuns = (db: Db, driver: string): CheckRunRow[] =>
  unended(db)
    .all()
    .filter((row) => row.driver === driver);

/** Newest first. */
export const checkRunsOf = (db: Db, { work, driver }: Judged, limit: number) =>
  db
    .select()
    .from(checkRuns)
    .where(and(eq(checkRuns.work, work), eq(checkRuns.driver, driver)))
    .orderBy(desc(sql`rowid`))
    .limit(limit)
    .all();

export function toCheckRun(row: CheckRunRow): CheckRun {
  const { id, base, head, tree, steps, notes, outcome, reason, startedAt, endedAt } = row;
  return { id, base, head, tree, steps, notes, outcome, reason, startedAt, endedAt };
}

/** Those that one run of the checks gave, measured against the code as it is `now`. */
export function verdictsOfRun(db: Db, { steps }: Pick<CheckRun, "steps">, now: Code): Verdict[] {
  const ids = steps.flatMap(({ verdict }) => verdict ?? []);
  const rows = db.select().from(verdicts).where(inArray(verdicts.id, ids)).orderBy(sql`rowid`).all();
  return rows.map(({ work: _work, driver: _driver, ...verdict }) => ({
    ...verdict,
    stale: !isSameCode(verdict, now),
  }));
}

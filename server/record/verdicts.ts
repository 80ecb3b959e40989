import { randomUUID } from "node:crypto";
import { and, eq, sql } from "drizzle-orm";
import type { Verdict } from "../../shared/verdict.ts";
import { type Code, isSameCode, isSameWork } from "../../shared/work.ts";
import type { Db } from "../store/database.ts";
import type { Writer } from "../store/history.ts";
import { verdicts } from "../store/tables/project-tables.ts";

/** A work's key, and the id of the project's registration. */
export type Judged = { work: string; driver: string };

export type NewVerdict = Pick<Verdict, "kind" | "by" | "passed" | "summary" | "evidence">;

/** `code` is what was looked at, which may no longer be what is there. */
export function recordVerdict(
  writer: Writer,
  judged: Judged,
  { base, head, tree }: Code,
  verdict: NewVerdict,
) {
  const id = randomUUID();
  writer.insert("verdict", { id, ...judged, base, head, tree, ...verdict, at: writer.now });
  return id;
}

/** The latest from each person, check and review. */
export function verdictsOn(db: Db, { work, driver }: Judged) {
  const rows = db
    .select()
    .from(verdicts)
    .where(and(eq(verdicts.work, work), eq(verdicts.driver, driver)))
    .orderBy(sql`rowid`)
    .all();
  const latest = new Map(rows.map((row) => [`${row.kind} ${row.by}`, row]));
  return [...latest.values()].map(({ work: _work, driver: _driver, ...verdict }) => verdict);
}

/** Those, measured against the code as it is `now`. */
export const standingVerdicts = (db: Db, judged: Judged, now: Code): Verdict[] =>
  verdictsOn(db, judged).map((verdict) => ({ ...verdict, stale: !isSameCode(verdict, now) }));

/** For a commit that Muster has made of exactly the files that were judged. */
export function carryVerdicts(writer: Writer, judged: Judged, from: Code, head: string) {
  for (const { id, ...code } of standingVerdicts(writer.db, judged, from))
    if (isSameWork(code, from)) writer.update("verdict", { id, head: from.head }, { head });
}

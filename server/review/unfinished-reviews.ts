import { and, eq, inArray, sql } from "drizzle-orm";
import { isActive } from "../../shared/run.ts";
import type { Verdict } from "../../shared/verdict.ts";
import { isGatheringOf } from "../record/gathered.ts";
import type { Judged } from "../record/verdicts.ts";
import type { Db } from "../store/database.ts";
import { attempts, runs } from "../store/tables/project-tables.ts";

/**
 * Reviews that have read these files and given no verdict, in words. One of their reviewers may well have found a
 * blocker. A review that a person has stopped does not count.
 */
export function unfinishedReviews(db: Db, { work, driver }: Judged, tree: string, verdicts: Verdict[]) {
  const begun = db
    .select({ name: runs.name, state: runs.state, at: attempts.since })
    .from(runs)
    .innerJoin(attempts, eq(attempts.run, runs.id))
    .where(
      and(
        inArray(runs.state, ["running", "waiting", "failed", "interrupted"]),
        eq(runs.driver, driver),
        isGatheringOf(work),
        sql`${attempts.handoff} ->> '$.data.code.tree' = ${tree}`,
        sql`instr(${runs.combo}, '"action":"record-verdict"')`,
      ),
    )
    .orderBy(attempts.since)
    .all();
  return [...new Map(begun.map((review) => [review.name, review])).values()]
    .filter(
      ({ name, at }) => !verdicts.some((one) => one.kind === "reviewer" && one.by === name && one.at >= at),
    )
    .map((review) => `"${review.name}" ${isActive(review) ? "has not finished" : "ended without a verdict"}`);
}

import { and, eq, inArray, isNull, lt, or, type SQL } from "drizzle-orm";
import type { Writer } from "../store/history.ts";
import { among } from "../store/ids.ts";
import { agents, checkRuns, runs } from "../store/tables/project-tables.ts";
import { hasGathered } from "./gathered.ts";
import type { Judged } from "./verdicts.ts";

const isUndismissed = ({ dismissedAt, since }: typeof runs | typeof agents) =>
  or(isNull(dismissedAt), lt(dismissedAt, since));

function dismissRuns(writer: Writer, { work, driver }: Judged, only?: SQL) {
  const { db, now } = writer;
  const hasEndedBadly = inArray(runs.state, ["failed", "interrupted", "stopped"]);
  const where = and(eq(runs.driver, driver), hasEndedBadly, isUndismissed(runs), only, hasGathered(db, work));
  for (const run of db.select().from(runs).where(where).all())
    writer.update("run", run, { dismissedAt: now });
}

/** A new review takes the place of the work's earlier ones under Needs you. Their verdicts stand. */
export const dismissEarlierReviews = (writer: Writer, judged: Judged) =>
  dismissRuns(writer, judged, eq(runs.isReview, true));

/** What was held against work needs nobody once that work is merged. */
export function dismissObjections(writer: Writer, judged: Judged) {
  const { db, now } = writer;
  dismissRuns(writer, judged);
  const failed = db
    .select({ steps: checkRuns.steps })
    .from(checkRuns)
    .where(and(eq(checkRuns.work, judged.work), eq(checkRuns.driver, judged.driver)))
    .all()
    .flatMap(({ steps }) => steps.flatMap(({ agent, passed }) => (agent && !passed ? agent : [])));
  const where = and(among(agents.id, failed), eq(agents.alive, false), isUndismissed(agents));
  for (const agent of db.select().from(agents).where(where).all())
    writer.update("agent", agent, { dismissedAt: now });
}

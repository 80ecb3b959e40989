import { and, eq, inArray, isNull, lt, or } from "drizzle-orm";
import { ATTENTION_KINDS, type Attention } from "../../shared/attention.ts";
import { groupBy } from "../../shared/collections.ts";
import { ACTIVE_STATES, hasPassed, isActive } from "../../shared/run.ts";
import { agentRow } from "../agents/queries.ts";
import { workingOn } from "../runs/position.ts";
import { attemptRow, type Outline, outlinesOf } from "../runs/queries.ts";
import { openQuestion } from "../runs/questions.ts";
import type { Db } from "../store/database.ts";
import { runs } from "../store/project-tables.ts";

type Item = Omit<Attention, "project">;

const { id, name, state, since, reason, dismissedAt, isReview, subject } = runs;
const COLUMNS = { id, name, state, since, reason, dismissedAt, isReview, subject };
type Row = Pick<typeof runs.$inferSelect, keyof typeof COLUMNS>;

/** One that will be retried by itself needs nobody. */
function itemOf(db: Db, run: Row, attempt: Outline | undefined): Item | [] {
  const agent = attempt?.agent ? agentRow(db, attempt.agent) : undefined;
  if (agent?.retryAt) return [];
  const name = run.isReview ? `${run.name} · ${run.subject}` : (agent?.name ?? attempt?.step ?? run.name);
  const about = { run: run.id, agent: agent?.id, name };
  if (!attempt || !isActive(run))
    return { ...about, kind: "error", since: run.since, reason: run.reason ?? run.state };
  const kind = agent?.state === "error" ? "error" : attempt.need === "stalled" ? "stalled" : "input";
  const question = attempt.need === "answers" && openQuestion(workingOn(db, attemptRow(db, attempt.id)));
  return {
    ...about,
    kind,
    since: attempt.since,
    reason: attempt.reason ?? "",
    ...(question && { question }),
  };
}

/** Each run's most urgent need. A pause and a take-over are the person's own doing, and are not listed. */
export function runsIn(db: Db): Item[] {
  const hasEnded = and(
    inArray(state, ["failed", "interrupted", "stopped"]),
    or(isNull(dismissedAt), lt(dismissedAt, since)),
  );
  const where = and(eq(runs.stopRequested, false), or(inArray(state, ACTIVE_STATES), hasEnded));
  const rows = db.select(COLUMNS).from(runs).where(where).orderBy(runs.startedAt).all();
  const attempts = groupBy(
    outlinesOf(
      db,
      rows.map((run) => run.id),
    ),
    ({ run }) => run,
  );
  return rows.flatMap((run) => {
    const own = attempts.get(run.id) ?? [];
    if (!isActive(run))
      return itemOf(
        db,
        run,
        own.find((attempt) => attempt.state !== "pending" && !hasPassed(attempt)),
      );
    return own
      .filter(({ need, since }) => need && need !== "hand-back" && since > (run.dismissedAt ?? 0))
      .flatMap((attempt) => itemOf(db, run, attempt))
      .sort((a, b) => ATTENTION_KINDS.indexOf(a.kind) - ATTENTION_KINDS.indexOf(b.kind))
      .slice(0, 1);
  });
}

import { and, eq, inArray, isNull, lt, or } from "drizzle-orm";
import { ATTENTION_KINDS, type Attention } from "../../shared/attention.ts";
import { groupBy } from "../../shared/collections.ts";
import { ACTIVE_STATES, hasPassed, isActive } from "../../shared/run.ts";
import { agentRow } from "../agents/queries.ts";
import { workingOn } from "../runs/engine/position.ts";
import { openQuestion } from "../runs/prompts/questions.ts";
import { attemptRow, type Outline, outlinesOf } from "../runs/queries.ts";
import { rowOfRun } from "../runs/row-of-run.ts";
import type { Db } from "../store/database.ts";
import { runs, waves } from "../store/tables/project-tables.ts";

type Item = Omit<Attention, "project">;

const { id, name, state, since, reason, dismissedAt, isReview, subject, wave, ticket } = runs;
const COLUMNS = { id, name, state, since, reason, dismissedAt, isReview, subject, wave, ticket };
type Row = Pick<typeof runs.$inferSelect, keyof typeof COLUMNS>;

/** Says what the run is about, where that is a wave's row or its plan. `step` names what it stands at. */
function placeInWave(db: Db, run: Row, step: string): Pick<Item, "name" | "wave" | "row"> | undefined {
  const row = rowOfRun(db, run);
  if (run.wave && row)
    return { wave: run.wave, row, name: [row, step, run.subject].filter(Boolean).join(" · ") };
  const judged = db
    .select({ id: waves.id, name: waves.name })
    .from(waves)
    .where(eq(waves.opinion, run.id))
    .get();
  return judged && { wave: judged.id, name: `${run.name} on the plan "${judged.name}"` };
}

/** One that will be retried by itself needs nobody. */
function itemOf(db: Db, run: Row, attempt: Outline | undefined): Item | [] {
  const agent = attempt?.agent ? agentRow(db, attempt.agent) : undefined;
  if (agent?.retryAt) return [];
  const name = run.isReview ? `${run.name} · ${run.subject}` : (agent?.name ?? attempt?.step ?? run.name);
  const about = { run: run.id, agent: agent?.id, name, ...placeInWave(db, run, attempt?.step ?? run.name) };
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
    // An extraction that has ended speaks through its request.
    isNull(runs.request),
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

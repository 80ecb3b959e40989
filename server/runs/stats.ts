import { setImmediate } from "node:timers/promises";
import { and, asc, eq, sql } from "drizzle-orm";
import { groupBy } from "../../shared/collections.ts";
import { type Attempt, isActive } from "../../shared/run.ts";
import {
  type ComboStats,
  type Failures,
  gapsIn,
  type HandoffLoss,
  lengthOf,
  type Span,
  workOf,
} from "../../shared/run-stats.ts";
import { addUsage, NO_USAGE, type Usage } from "../../shared/usage.ts";
import { TOTALS } from "../agents/spending/usage.ts";
import type { Db } from "../store/database.ts";
import { among } from "../store/ids.ts";
import type { ProjectStore } from "../store/project-store.ts";
import { agents, attempts, runs, usage } from "../store/tables/project-tables.ts";

// Terminals pass through this process, so it is never kept busy for more than about a frame.
const RUNS_AT_ONCE = 100;

const runsOf = (db: Db, name: string) =>
  db
    .select({ id: runs.id, state: runs.state, from: runs.startedAt, to: runs.since, events: runs.events })
    .from(runs)
    .where(eq(runs.name, name))
    .all();

/** SQLite measures the long texts, so that none of them is copied out. */
const attemptsOf = (db: Db, runIds: string[]) =>
  db
    .select({
      id: attempts.id,
      run: attempts.run,
      step: attempts.step,
      isFix: attempts.isFix,
      state: attempts.state,
      skill: attempts.skill,
      waitedMs: attempts.waitedMs,
      from: attempts.startedAt,
      to: attempts.endedAt,
      kind: sql<Attempt["kind"]>`${attempts.definition} ->> 'kind'`,
      chars: sql<number | null>`${attempts.handoff} ->> '$.tail.total'`,
      keptChars: sql<number | null>`iif(${attempts.handoff} ->> '$.tail.label' = 'truncated',
        length(${attempts.handoff} ->> '$.tail.text'), null)`,
      givers: sql<
        string | null
      >`(select group_concat(value ->> 'attempt') from json_each(${attempts.received}))`,
    })
    .from(attempts)
    .where(among(attempts.run, runIds))
    .orderBy(asc(attempts.number))
    .all();

type RunRow = ReturnType<typeof runsOf>[number];
type Row = ReturnType<typeof attemptsOf>[number];

const stepOf = ({ step, isFix }: Row) => (isFix ? `${step} (fixer)` : step);
const sum = (numbers: number[]) => numbers.reduce((total, number) => total + number, 0);

function failuresBy(rows: Row[], keyOf: (row: Row) => string): Failures[] {
  const judged = rows.filter(({ state }) => state === "succeeded" || state === "failed");
  return [...groupBy(judged, keyOf)].map(([name, group]) => ({
    name,
    attempts: group.length,
    failed: group.filter(({ state }) => state === "failed").length,
  }));
}

function handoffLoss(rows: Row[]): HandoffLoss[] {
  const given = new Set(rows.flatMap(({ givers }) => givers?.split(",") ?? []));
  const tails = rows.filter(({ id, chars }) => chars !== null && given.has(id));
  return [...groupBy(tails, stepOf)].map(([name, group]) => ({
    name,
    handoffs: group.length,
    cut: group.filter(({ keptChars }) => keptChars !== null).length,
    chars: sum(group.map(({ chars }) => chars ?? 0)),
    lostChars: sum(group.map(({ chars, keptChars }) => Math.max(0, (chars ?? 0) - (keptChars ?? Infinity)))),
  }));
}

/** Between attempts, a run that was paused or had ended waited until the event that set it going again. */
function haltsOf(run: RunRow, busy: Span[]) {
  // The last event is the run's own end.
  const events = run.events.slice(0, -1);
  return gapsIn(run, busy).flatMap(({ from, to }) => {
    const event = events.findLast(({ at }) => at > from && at <= to);
    return event ? { from, to: event.at } : [];
  });
}

/** Each moment of a run counts once, for the first of these that was going on. */
function timeOf(run: RunRow, rows: Row[]): ComboStats["time"] {
  const within = (at: number) => Math.min(Math.max(at, run.from), run.to);
  const started = rows.flatMap(({ from, to, kind, waitedMs }) =>
    from === null ? [] : { from: within(from), to: within(to ?? run.to), kind, waitedMs },
  );
  const work = (spans: typeof started) => lengthOf(spans.map((span) => workOf(span, span)));
  const agent = work(started.filter(({ kind }) => kind === "agent"));
  const worked = work(started);
  const explained = lengthOf([...started, ...haltsOf(run, started)]);
  return {
    agent,
    checks: worked - agent,
    waiting: explained - worked,
    coordination: run.to - run.from - explained,
  };
}

function usageOf(db: Db, runIds: string[]): Usage {
  const [total] = db
    .select(TOTALS)
    .from(usage)
    .innerJoin(agents, eq(agents.id, usage.agent))
    .where(and(among(agents.run, runIds), eq(agents.isShell, false)))
    .groupBy(agents.isShell)
    .all();
  return total ?? NO_USAGE;
}

const over = (total: Usage, count: number): Usage => ({
  ...total,
  tokens: total.tokens === null ? null : Math.round(total.tokens / count),
  dollars: total.dollars === null ? null : total.dollars / count,
  workMs: Math.round(total.workMs / count),
});

function median(numbers: number[]) {
  const sorted = numbers.toSorted((a, b) => a - b);
  const [low, high] = [sorted[(sorted.length - 1) >> 1], sorted[sorted.length >> 1]];
  return low === undefined || high === undefined ? null : (low + high) / 2;
}

/** The figures of every run that has had this combo's name. */
export async function comboStats(store: ProjectStore, name: string): Promise<ComboStats> {
  const counts = { succeeded: 0, failed: 0, stopped: 0, interrupted: 0, running: 0, waiting: 0 };
  const all = store.read((db) => runsOf(db, name));
  for (const { state } of all) counts[state]++;
  const ended = all.filter((run) => !isActive(run));
  const rows: Row[] = [];
  const times: ComboStats["time"][] = [];
  let spent = NO_USAGE;
  for (let at = 0; at < ended.length; at += RUNS_AT_ONCE) {
    const batch = ended.slice(at, at + RUNS_AT_ONCE);
    const ids = batch.map(({ id }) => id);
    const [own, used] = store.read((db) => [attemptsOf(db, ids), usageOf(db, ids)] as const);
    const byRun = groupBy(own, ({ run }) => run);
    for (const row of own) rows.push(row);
    times.push(...batch.map((run) => timeOf(run, byRun.get(run.id) ?? [])));
    spent = addUsage(spent, used);
    await setImmediate();
  }
  const total = (part: keyof ComboStats["time"]) => sum(times.map((time) => time[part]));
  return {
    name,
    runs: counts,
    ended: ended.length,
    medianMs: median(ended.flatMap(({ state, from, to }) => (state === "succeeded" ? to - from : []))),
    steps: failuresBy(rows, stepOf),
    skills: failuresBy(
      rows.filter(({ skill }) => skill),
      ({ skill }) => skill ?? "",
    ),
    handoffs: handoffLoss(rows),
    time: {
      agent: total("agent"),
      checks: total("checks"),
      waiting: total("waiting"),
      coordination: total("coordination"),
    },
    usage: spent,
    perSuccess: counts.succeeded > 0 ? over(spent, counts.succeeded) : null,
  };
}

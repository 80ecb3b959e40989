import { index, integer, primaryKey, real, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { AgentState, UsageLimit } from "../../../shared/agent.ts";
import type { Check } from "../../../shared/check.ts";
import type { Combo, Inputs, SingleStep, Tree } from "../../../shared/combo.ts";
import type { Purpose } from "../../../shared/command.ts";
import type { Answered } from "../../../shared/grill.ts";
import type { Handoff, Ruling, Tail } from "../../../shared/handoff.ts";
import type { ResultStatus } from "../../../shared/result.ts";
import type { Attempt, Need, RunEvent, RunState, StepState } from "../../../shared/run.ts";
import type { SkillUse } from "../../../shared/skill.ts";
import type { Snapshot } from "../../../shared/worktree.ts";
import { flag, json } from "./columns.ts";
import { tickets } from "./record-tables.ts";
import { worktrees } from "./worktree-tables.ts";

export * from "../backup/backup-tables.ts";
export * from "./check-tables.ts";
export * from "./comment-tables.ts";
export * from "./forge-tables.ts";
export * from "./landing-tables.ts";
export * from "./question-tables.ts";
export * from "./record-tables.ts";
export * from "./request-tables.ts";
export * from "./rescue-tables.ts";
export * from "./review-tables.ts";
export * from "./wave-tables.ts";
export * from "./worktree-tables.ts";

// After a change here, `npm run migrations` writes the migration. Times are milliseconds since 1970.

export const runs = sqliteTable(
  "runs",
  {
    id: text().primaryKey(),
    /** The registration that accepted it. No other carries it out: a database can arrive with a repository. */
    driver: text().notNull(),
    name: text().notNull(),
    ticket: text().references(() => tickets.id),
    state: text().$type<RunState>().notNull(),
    since: integer().notNull(),
    reason: text(),
    stopRequested: flag(),
    isPaused: flag().default(false),
    /** It only reviews work that exists. */
    isReview: flag().default(false),
    /** The title of the work that it reviews, or the start of the task that it was given. */
    subject: text(),
    /** With presets and roles filled in, so that no later edit changes a run in flight. */
    combo: json<Combo>().notNull().default({ name: "", steps: [] }),
    inputs: json<Inputs>().notNull().default({}),
    /** The wave whose row it is, and what that gives its agents. */
    wave: text(),
    goal: text(),
    learnings: text(),
    /** The request that it drafts. */
    request: text(),
    /** By step, what its attempts are labelled with. */
    labels: json<Record<string, string>>().notNull().default({}),
    /** The text of the skills that its steps and fixers invoke, as it was at the start. */
    skills: json<Record<string, SkillUse>>().notNull().default({}),
    /** The project's checks and the ticket, as they were at the start. */
    checks: json<Check[]>().notNull().default([]),
    ticketAtStart: json<Record<string, unknown>>(),
    worktree: text().references(() => worktrees.id),
    /** Where its steps work, from the project's folder. */
    folder: text(),
    /** The base that was named for a run on existing work. */
    base: text(),
    start: json<Snapshot>(),
    /** Its files when it ended. Null while it goes on. */
    end: json<Snapshot>(),
    /** The fix rounds that each step has used. */
    rounds: json<Record<string, number>>().notNull().default({}),
    /** The attempts that the latest fix round replaced, and what they had received. */
    sentBackBy: json<string[]>().notNull().default([]),
    events: json<RunEvent[]>().notNull().default([]),
    dismissedAt: integer(),
    startedAt: integer().notNull(),
  },
  (table) => [index("runs_state").on(table.state)],
);

export const agents = sqliteTable(
  "agents",
  {
    id: text().primaryKey(),
    /** As on runs. */
    driver: text().notNull(),
    name: text().notNull(),
    provider: text().notNull(),
    model: text(),
    mode: text(),
    headless: flag(),
    hasMcp: flag(),
    hasSignals: flag(),
    /** It has come up far enough to tell its state. */
    hasSpoken: flag(),
    isShell: flag(),
    purpose: text().$type<Purpose>(),
    cwd: text().notNull(),
    ticket: text().references(() => tickets.id),
    run: text().references(() => runs.id),
    /** Agents of one run that work side by side have different lanes. */
    lane: integer().notNull().default(0),
    worktree: text().references(() => worktrees.id),
    state: text().$type<AgentState>().notNull(),
    since: integer().notNull(),
    reason: text(),
    alive: flag(),
    pid: integer(),
    exitCode: integer(),
    signal: text(),
    /** Recorded before the stop is carried out, so that the exit is read rightly after a crash. */
    stoppedBy: text().$type<"person" | "run" | "merge" | "shutdown" | "budget">(),
    /** When its latest turn began. */
    turnAt: integer(),
    /** The last signal applied, and the reports that the signals have left standing. */
    signalSeq: integer().notNull(),
    reports: json<Record<string, { state: string; kind?: string; message?: string }>>().notNull(),
    /** What kind of dialog it shows. */
    dialog: text().$type<"menu" | "question" | "secret">(),
    /** Its turn was over when it ended. */
    wasResting: flag(),
    /** Rises with each resume. */
    attempt: integer().notNull(),
    launchedAt: integer().notNull(),
    skipsQueue: flag(),
    continues: text(),
    /** The CLI's own id for the conversation, and that conversation's totals as last counted. */
    session: text(),
    counted: json<{ tokens?: number; dollars?: number }>().notNull(),
    /** It has ended, and all that it spent is counted. */
    isCounted: flag(),
    warning: text(),
    warnedAt: integer(),
    limit: json<UsageLimit>(),
    retryAt: integer(),
    /** Attention that began before this time has been dismissed. */
    dismissedAt: integer(),
    startedAt: integer().notNull(),
    prompt: text().notNull(),
    /** The first prompt of this work, where `prompt` is a later one that carries it on. */
    task: text(),
  },
  (table) => [
    index("agents_alive").on(table.alive),
    index("agents_state").on(table.state),
    index("agents_counted").on(table.isCounted),
    index("agents_limit").on(table.limit),
    index("agents_run").on(table.run),
  ],
);

/** What an agent has spent on one local day. Null is unknown. */
export const usage = sqliteTable(
  "usage",
  {
    agent: text()
      .notNull()
      .references(() => agents.id),
    day: text().notNull(),
    tokens: integer(),
    dollars: real(),
    isEstimate: flag(),
    workMs: integer().notNull(),
  },
  (table) => [primaryKey({ columns: [table.agent, table.day] }), index("usage_day").on(table.day)],
);

export const attempts = sqliteTable(
  "attempts",
  {
    id: text().primaryKey(),
    run: text()
      .notNull()
      .references(() => runs.id),
    /** Rises within a run. */
    number: integer().notNull(),
    step: text().notNull(),
    definition: json<SingleStep>().notNull(),
    isFix: flag(),
    isSuperseded: flag(),
    /** Others work beside it, and must not see its result yet. */
    isBlind: flag(),
    lane: integer().notNull(),
    label: text(),
    item: json<{ value: unknown }>(),
    state: text().$type<StepState>().notNull(),
    reason: text(),
    need: text().$type<Need>(),
    /** When the state, reason or need last changed. */
    since: integer().notNull(),
    isTakenOver: flag(),
    handedBackAt: integer(),
    ruling: json<Ruling>(),
    /** Why the engine ends it early. Recorded before its agent is stopped. */
    cutShort: text(),
    remindedAt: integer(),
    /** What was wrong with the data that its agent last tried to report. */
    dataErrors: text(),
    agent: text().references(() => agents.id),
    skill: text(),
    tree: text().$type<Tree>().notNull(),
    /** Its own tree has been applied back, and its result is no longer hidden. */
    isApplied: flag(),
    /** Its own tree holds work that could not be applied, so it is not removed. */
    isKept: flag().default(false),
    before: json<Snapshot>(),
    after: json<Snapshot>(),
    question: text(),
    /** Where its step grills. Each is recorded before its agent is told. */
    answers: json<Answered[]>().notNull().default([]),
    received: json<Attempt["received"]>().notNull(),
    /** Read before the agent is stopped, since a full-screen CLI takes its screen with it. */
    tail: json<Tail>(),
    handoff: json<Handoff>(),
    decision: text(),
    events: json<RunEvent[]>().notNull(),
    startedAt: integer(),
    endedAt: integer(),
    waitedMs: integer().notNull(),
    waitingSince: integer(),
    /** What it had worked when a person resumed it. The time limit counts from there. */
    earlierMs: integer().notNull().default(0),
  },
  (table) => [index("attempts_run").on(table.run, table.number), index("attempts_agent").on(table.agent)],
);

export const results = sqliteTable(
  "results",
  {
    id: text().primaryKey(),
    agent: text()
      .notNull()
      .references(() => agents.id),
    at: integer().notNull(),
    status: text().$type<ResultStatus>().notNull(),
    summary: text().notNull(),
    questions: json<string[]>().notNull(),
    data: json<unknown>(),
  },
  (table) => [index("results_agent").on(table.agent)],
);

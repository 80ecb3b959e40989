import { isDeepStrictEqual } from "node:util";
import { and, between, desc, eq, getTableColumns, lt, max, sql } from "drizzle-orm";
import type { SQLiteColumn, SQLiteTable } from "drizzle-orm/sqlite-core";
import type { Actor, Author, Entity, HistoryEntry, RecordEntity } from "../../shared/history.ts";
import type { Fields } from "../../shared/record.ts";
import type { Db } from "./database.ts";
import { resolveId } from "./ids.ts";
import { prepared } from "./prepared.ts";
import * as tables from "./tables/project-tables.ts";

const { history } = tables;

export const TABLES = {
  ticket: tables.tickets,
  goal: tables.goals,
  epic: tables.epics,
  requirement: tables.requirements,
  testCase: tables.testCases,
  decision: tables.decisions,
  comment: tables.comments,
  proposal: tables.proposals,
  agent: tables.agents,
  run: tables.runs,
  attempt: tables.attempts,
  worktree: tables.worktrees,
  result: tables.results,
  verdict: tables.verdicts,
  landing: tables.landings,
  rescue: tables.rescues,
  pull: tables.pulls,
  reviewComment: tables.reviewComments,
  checkRun: tables.checkRuns,
  wave: tables.waves,
  waveRow: tables.waveRows,
  request: tables.requests,
  requestPart: tables.requestParts,
  requestDraft: tables.requestDrafts,
  requestQuestion: tables.requestQuestions,
  requestMessage: tables.requestMessages,
  requestAttempt: tables.requestAttempts,
  requestEvent: tables.requestEvents,
};

type NewRow<E extends Entity> = (typeof TABLES)[E]["$inferInsert"] & { id: string };
type Row<E extends Entity> = (typeof TABLES)[E]["$inferSelect"] & { id: string };

/** Writes inside one transaction, each change with its entry in the history. */
export type Writer = {
  db: Db;
  actor: Actor;
  now: number;
  insert<E extends Entity>(entity: E, row: NewRow<E>): void;
  /** Changes only the fields that are named and differ from `row`. */
  update<E extends Entity>(entity: E, row: Partial<Row<E>> & { id: string }, fields: Partial<Row<E>>): void;
  /** Records a change that is stored outside the entity's own row. */
  note(entity: Entity, id: string, before: Fields | null, after: Fields): void;
};

export const authorOf = (actor: Actor): Author => ({ kind: actor.kind, id: "id" in actor ? actor.id : null });

const WRITTEN = { ...TABLES, history };
type Written = keyof typeof WRITTEN;

const placeholders = (names: string[]) =>
  Object.fromEntries(names.map((name) => [name, sql`${sql.placeholder(name)}`]));

const inserting = prepared((db, name: Written, fields: string[]) =>
  db.insert<SQLiteTable>(WRITTEN[name]).values(placeholders(fields)),
);
const updating = prepared((db, entity: Entity, fields: string[]) =>
  db
    .update<SQLiteTable>(TABLES[entity])
    .set(placeholders(fields))
    .where(eq(TABLES[entity].id, sql.placeholder("id"))),
);

/** The fields that are the table's, as SQLite takes them. Drizzle would store a null in a JSON column as text. */
function encoded(name: Written, fields: Fields) {
  const columns: Record<string, SQLiteColumn> = getTableColumns(WRITTEN[name]);
  const values: Fields = {};
  for (const [field, value] of Object.entries(fields)) {
    if (value !== undefined && columns[field])
      values[field] = value === null ? null : columns[field].mapToDriverValue(value);
  }
  return values;
}

function insertRow(db: Db, name: Written, row: Fields) {
  const values = encoded(name, row);
  inserting(db, name, Object.keys(values)).run(values);
}

export function writerFor(db: Db, actor: Actor, now: number): Writer {
  const by = { at: now, actorKind: actor.kind, actorId: authorOf(actor).id };
  const note: Writer["note"] = (entity, entityId, before, after) =>
    insertRow(db, "history", { ...by, entity, entityId, before, after });
  return {
    db,
    actor,
    now,
    note,
    insert(entity, row) {
      insertRow(db, entity, row);
      note(entity, row.id, null, row);
    },
    update(entity, row, fields) {
      const old: Fields = row;
      const changed = Object.entries(fields).filter(
        ([name, value]) => value !== undefined && !isDeepStrictEqual(value, old[name]),
      );
      if (changed.length === 0) return;
      const after = Object.fromEntries(changed);
      const values = encoded(entity, after);
      updating(db, entity, Object.keys(values)).run({ ...values, id: row.id });
      note(entity, row.id, Object.fromEntries(changed.map(([name]) => [name, old[name]])), after);
    },
  };
}

const lastEntry = prepared((db) => db.select({ seq: max(history.seq) }).from(history));

export const latestSeq = (db: Db) => lastEntry(db).get()?.seq ?? 0;

const isBetween = between(history.seq, sql.placeholder("first"), sql.placeholder("last"));

const written = prepared((db) =>
  db.selectDistinct({ entity: history.entity, id: history.entityId }).from(history).where(isBetween),
);

/** What has been written since `seq`, each thing once. */
export const changedSince = (db: Db, seq: number, last = latestSeq(db)) =>
  written(db).all({ first: seq + 1, last });

const toggled = prepared((db) =>
  db
    .selectDistinct({ id: history.entityId })
    .from(history)
    .where(and(isBetween, sql`json_type(${history.before}, '$.deletedAt') is not null`)),
);

export const deletedOrRestoredSince = (db: Db, seq: number, last: number) =>
  toggled(db)
    .all({ first: seq + 1, last })
    .map(({ id }) => id);

/** Newest first, from below `beforeSeq` on. */
export const historyOf = (db: Db, id: string, limit: number, beforeSeq?: number): HistoryEntry[] =>
  db
    .select()
    .from(history)
    .where(and(eq(history.entityId, id), beforeSeq ? lt(history.seq, beforeSeq) : undefined))
    .orderBy(desc(history.seq))
    .limit(limit)
    .all();

const HISTORY_SHOWN = 100;

export const historyOfItem = (db: Db, kind: RecordEntity, prefix: string, limit = HISTORY_SHOWN) =>
  historyOf(db, resolveId(db, kind, prefix, { deletedToo: true }), limit);

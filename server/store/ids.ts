import { between, type Column, type Placeholder, type SQL, sql } from "drizzle-orm";
import type { SQLiteColumn, SQLiteTable } from "drizzle-orm/sqlite-core";
import { MusterError, parse } from "../../shared/error.ts";
import { KIND_NAMES } from "../../shared/record.ts";
import { headline, IdPrefix } from "../../shared/text.ts";
import type { Db } from "./database.ts";
import { constant, prepared } from "./prepared.ts";
import * as tables from "./tables/project-tables.ts";

export const MIN_PREFIX = 4;
const CANDIDATES_SHOWN = 10;

type Identified = SQLiteTable & { id: SQLiteColumn; deletedAt?: SQLiteColumn };

function lookUp(table: Identified, label: SQLiteColumn, where?: SQL) {
  const start = sql.placeholder("start");
  const deletedAt = sql<number | null>`${table.deletedAt ?? sql`null`}`;
  return prepared((db) =>
    db
      .select({ id: sql<string>`${table.id}`, label: sql<string>`${label}`, deletedAt })
      .from(table)
      .where(where ?? between(table.id, sql`lower(${start})`, sql`lower(${start}) || '~'`))
      .orderBy(sql`${deletedAt} is not null`)
      .limit(constant(CANDIDATES_SHOWN)),
  );
}

const { tickets, goals, epics, requirements, testCases, decisions, comments, proposals, agents, runs } =
  tables;

const BY_PREFIX = {
  ticket: lookUp(tickets, tickets.title),
  goal: lookUp(goals, goals.title),
  epic: lookUp(epics, epics.title),
  requirement: lookUp(requirements, requirements.title),
  testCase: lookUp(testCases, testCases.title),
  decision: lookUp(decisions, decisions.title),
  comment: lookUp(comments, comments.text),
  proposal: lookUp(proposals, proposals.kind),
  agent: lookUp(agents, agents.name),
  run: lookUp(runs, runs.name),
  wave: lookUp(tables.waves, tables.waves.name),
  request: lookUp(tables.requests, tables.requests.title),
  worktree: lookUp(tables.worktrees, tables.worktrees.path),
};
const byKey = lookUp(requirements, requirements.title, sql`key = ${sql.placeholder("start")} collate nocase`);

type Named = keyof typeof BY_PREFIX;
const NAMES: Record<Named, string> = {
  ...KIND_NAMES,
  agent: "agent",
  run: "run",
  wave: "wave",
  request: "request",
  worktree: "worktree",
};

const unknown = (noun: string, prefix: string) =>
  new MusterError(
    "not-found",
    `No ${noun} has the id "${headline(prefix, 40)}". List the ${noun}s to find it.`,
  );

const ambiguous = (noun: string, prefix: string, candidates: string[]) =>
  new MusterError(
    "invalid",
    `"${headline(prefix, 40)}" fits more than one ${noun}: ${candidates.join(", ")}. Give more of the id.`,
  );

/** The first few items that a key or the start of an id could mean, with the deleted ones last. */
export function candidatesFor(db: Db, kind: Named, start: string) {
  const keyed = kind === "requirement" ? byKey(db).all({ start }) : [];
  return keyed.length > 0 || start.length < MIN_PREFIX ? keyed : BY_PREFIX[kind](db).all({ start });
}

/** The one item of any of these kinds that `prefix` names. */
export function resolveAmong<K extends Named>(
  db: Db,
  kinds: readonly K[],
  prefix: string,
  deletedToo = false,
) {
  const all = kinds.flatMap((kind) => candidatesFor(db, kind, prefix).map((row) => ({ ...row, kind })));
  const found = all.filter(({ deletedAt }) => deletedToo || deletedAt === null);
  if (found[0] && !found[1]) return found[0];
  const shown = headline(prefix, 40);
  const name = kinds.length > 3 ? "item" : kinds.map((kind) => NAMES[kind]).join(" or ");
  if (found[0])
    throw ambiguous(
      name,
      prefix,
      found.map((row) => `${row.id} (${headline(row.label, 40)})`),
    );
  if (all[0])
    throw new MusterError("not-found", `The ${name} "${shown}" is deleted. A person can restore it.`);
  if (prefix.length < MIN_PREFIX) {
    throw new MusterError(
      "invalid",
      `"${shown}" is too short. Give at least four characters of the ${name}'s id.`,
    );
  }
  throw unknown(name, prefix);
}

/** The one id that starts with `prefix`. A requirement's key will also do. */
export const resolveId = (db: Db, kind: Named, prefix: string, { deletedToo = false } = {}) =>
  resolveAmong(db, [kind], prefix, deletedToo).id;

/** The same among rows that are already read. */
export function oneWithPrefix<Row extends { id: string }>(rows: Row[], prefix: string, noun: string) {
  const start = parse(IdPrefix, prefix, `The ${noun}'s id`).toLowerCase();
  const [found, ...others] = rows.filter(({ id }) => id.startsWith(start));
  if (!found) throw unknown(noun, prefix);
  if (others.length > 0)
    throw ambiguous(
      noun,
      prefix,
      [found, ...others].map(({ id }) => id),
    );
  return found;
}

const inJsonList = (column: Column, list: string | Placeholder): SQL =>
  sql`${column} in (select value from json_each(${list}))`;

/** `IN`, for a list of any length: SQLite limits the number of parameters. */
export const among = (column: Column, ids: string[]) => inJsonList(column, JSON.stringify(ids));

/** A prepared query for a list of ids, of any length. `isListed` tests a column against the list. */
export function preparedForIds<Row>(
  build: (
    db: Db,
    isListed: (column: Column) => SQL,
  ) => { prepare(): { all(values: { ids: string }): Row[] } },
) {
  const query = prepared((db) => build(db, (column) => inJsonList(column, sql.placeholder("ids"))));
  return (db: Db, ids: string[]) => (ids.length > 0 ? query(db).all({ ids: JSON.stringify(ids) }) : []);
}

/** For a row that a foreign key or `resolveId` has vouched for. */
export function present<T>(row: T | undefined): T {
  if (row === undefined) throw new Error("A row that must exist is missing.");
  return row;
}

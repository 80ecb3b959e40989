import { randomUUID } from "node:crypto";
import { and, eq, inArray, isNotNull, type SQL, sql } from "drizzle-orm";
import type { Pull, TicketPull } from "../../shared/pull.ts";
import { pullAddress } from "../forge/addresses.ts";
import type { RemotePull } from "../forge/forge.ts";
import type { Db } from "../store/database.ts";
import type { Writer } from "../store/history.ts";
import { present } from "../store/ids.ts";
import { prepared } from "../store/prepared.ts";
import { pulls, waveRows, waves } from "../store/tables/project-tables.ts";

export type PullRow = typeof pulls.$inferSelect;

const selectPulls = (db: Db, ...conditions: SQL[]) =>
  db
    .select()
    .from(pulls)
    .where(and(...conditions))
    .orderBy(sql`rowid`);

const pullRows = (db: Db, ...conditions: SQL[]) => selectPulls(db, ...conditions).all();

export const pullRow = (db: Db, id: string) => present(pullRows(db, eq(pulls.id, id))[0]);

/** With those that the forge has been asked for and has not confirmed. */
const openPullRows = (db: Db, driver: string) =>
  pullRows(db, eq(pulls.driver, driver), eq(pulls.state, "open"));

/** The open ones, and those that a wave waits on: to be reopened, or for their merge to be fetched. */
export function followedPullRows(db: Db, driver: string) {
  const inWaves = db
    .select({ branch: waveRows.branch })
    .from(waveRows)
    .innerJoin(waves, eq(waves.id, waveRows.wave))
    .where(inArray(waves.state, ["running", "waiting"]));
  const awaited = pullRows(db, eq(pulls.driver, driver), inArray(pulls.branch, inWaves)).filter(
    ({ id, state, problem, branch }) =>
      (state === "closed" || (state === "merged" && problem)) &&
      standingPullRow(db, driver, branch)?.id === id,
  );
  return [...openPullRows(db, driver), ...awaited];
}

export const pullRowsNumbered = (db: Db, driver: string, number: number) =>
  pullRows(db, eq(pulls.driver, driver), eq(pulls.number, number));

const ofBranch = prepared((db) =>
  selectPulls(db, eq(pulls.driver, sql.placeholder("driver")), eq(pulls.branch, sql.placeholder("branch"))),
);

export const pullRowsOf = (db: Db, driver: string, branch: string) => ofBranch(db).all({ driver, branch });

/** The branch's open pull request, or else its latest. */
export function standingPullRow(db: Db, driver: string, branch: string) {
  const known = pullRowsOf(db, driver, branch).filter(({ number }) => number !== null);
  return known.findLast(({ state }) => state === "open") ?? known.at(-1);
}

/** Those that were opened for a ticket: all, or else these. */
export function ticketPulls(db: Db, ids?: string[]): TicketPull[] {
  const rows = ids ? ids.flatMap((id) => pullRows(db, eq(pulls.id, id))) : pullRows(db);
  return rows.flatMap((row) => {
    if (!row.ticket || row.number === null) return [];
    const { kind, number, url, title, state, hasConflicts, jobs, problem } = toPull(row);
    return { id: row.id, ticket: row.ticket, kind, number, url, title, state, hasConflicts, jobs, problem };
  });
}

export const baseOfOpenPull = (db: Db, branch: string) =>
  pullRows(db, eq(pulls.branch, branch), eq(pulls.state, "open"), isNotNull(pulls.number)).at(-1)?.baseBranch;

/** The text stays on the forge. */
export const fieldsOfPull = ({ body: _body, ...fields }: RemotePull) => fields;

export function addPullRow(writer: Writer, fields: Omit<typeof pulls.$inferInsert, "id" | "at">) {
  const id = randomUUID();
  writer.insert("pull", { id, ...fields, at: writer.now });
  return pullRow(writer.db, id);
}

export function changePullRow(writer: Writer, id: string, fields: Partial<PullRow>) {
  writer.update("pull", pullRow(writer.db, id), fields);
  return pullRow(writer.db, id);
}

export function toPull(row: PullRow): Pull {
  const {
    kind,
    title,
    state,
    isDraft,
    branch,
    baseBranch,
    head,
    hasConflicts,
    hold,
    jobs,
    reviews,
    landed,
    sentAt,
    problem,
  } = row;
  const number = present(row.number ?? undefined);
  return {
    kind,
    number,
    url: pullAddress(kind, row.repository, number),
    title,
    state,
    isDraft,
    branch,
    baseBranch,
    head,
    hasConflicts,
    hold,
    jobs,
    reviews,
    landed,
    sentAt,
    problem,
  };
}

import { and, eq, inArray, isNull, type SQL, sql } from "drizzle-orm";
import type { SQLiteColumn, SQLiteTable } from "drizzle-orm/sqlite-core";
import { MusterError } from "../../shared/error.ts";
import type { RequestState } from "../../shared/request/request.ts";
import type { Db } from "../store/database.ts";
import { preparedForIds, present, resolveId } from "../store/ids.ts";
import { prepared } from "../store/prepared.ts";
import { requestDrafts, requestEvents, requestParts, requests } from "../store/tables/project-tables.ts";

export type StoredRequest = typeof requests.$inferSelect;

const inOrder = sql`rowid`;

const selectRequests = (db: Db, where?: SQL) => db.select().from(requests).where(where).orderBy(inOrder);

export const allRequests = (db: Db): StoredRequest[] => selectRequests(db, isNull(requests.deletedAt)).all();

export const requestsById = preparedForIds<StoredRequest>((db, isListed) =>
  selectRequests(db, isListed(requests.id)),
);

export const requestsIn = (db: Db, states: RequestState[]): StoredRequest[] =>
  selectRequests(db, and(inArray(requests.state, states), isNull(requests.deletedAt))).all();

export const storedRequest = (db: Db, prefix: string, deletedToo = false) =>
  present(requestsById(db, [resolveId(db, "request", prefix, { deletedToo })])[0]);

/** The request, unless its work exists or is being created. */
export function openRequest(db: Db, prefix: string) {
  const request = storedRequest(db, prefix);
  if (request.created)
    throw new MusterError("refused", `This request has become ${request.created.name}. Go on there.`);
  if (request.state === "creating_issue")
    throw new MusterError("refused", "This request's work is being created. Wait until that has ended.");
  return request;
}

/** Gives a request's rows of that table, oldest first. */
export function rowsOfRequest<Table extends SQLiteTable & { request: SQLiteColumn }>(table: Table) {
  const query = prepared((db) =>
    db
      .select()
      .from<SQLiteTable>(table)
      .where(eq(table.request, sql.placeholder("request")))
      .orderBy(inOrder),
  );
  return (db: Db, request: string) => query(db).all({ request }) as Table["$inferSelect"][];
}

export const partsOf = rowsOfRequest(requestParts);
export const draftsOf = rowsOfRequest(requestDrafts);
export const eventsOf = rowsOfRequest(requestEvents);

export const draftOf = (db: Db, request: string, version: number) =>
  db
    .select()
    .from(requestDrafts)
    .where(and(eq(requestDrafts.request, request), eq(requestDrafts.version, version)))
    .get();

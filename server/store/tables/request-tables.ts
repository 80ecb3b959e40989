import { index, integer, sqliteTable, text, uniqueIndex } from "drizzle-orm/sqlite-core";
import type { Author } from "../../../shared/history.ts";
import type { RequestState } from "../../../shared/request/request.ts";
import type { Draft } from "../../../shared/request/request-draft.ts";
import type { Origin, SourcePart, Span } from "../../../shared/request/request-source.ts";
import type { Created, Destination, Failure, RequestApproval } from "../../../shared/request/request-work.ts";
import { json } from "./columns.ts";

export const requests = sqliteTable(
  "requests",
  {
    id: text().primaryKey(),
    /** As on runs: no other registration extracts it or creates its work. */
    driver: text(),
    /** The same for two sendings of one request. */
    fingerprint: text().notNull(),
    title: text().notNull(),
    origin: json<Origin>().notNull(),
    state: text().$type<RequestState>().notNull(),
    reason: text(),
    since: integer().notNull(),
    /** Null where a person fills in the draft. */
    provider: text(),
    run: text(),
    errors: json<string[]>().notNull().default([]),
    draft: integer().notNull().default(0),
    destination: json<Destination>(),
    approval: json<RequestApproval>(),
    failure: json<Failure>(),
    created: json<Created>(),
    dismissedAt: integer(),
    createdAt: integer().notNull(),
    deletedAt: integer(),
  },
  (table) => [
    uniqueIndex("requests_fingerprint").on(table.fingerprint),
    index("requests_state").on(table.state),
  ],
);

export const ofRequest = () =>
  text()
    .notNull()
    .references(() => requests.id);

export const requestParts = sqliteTable(
  "request_parts",
  {
    id: text().primaryKey(),
    request: ofRequest(),
    kind: text().$type<SourcePart["kind"]>().notNull(),
    name: text(),
    /** The bytes as they arrived, in base64. Null where they are `text` itself, in UTF-8. */
    original: text(),
    text: text().notNull(),
    quoted: json<Span[]>().notNull(),
    attachments: json<string[]>().notNull(),
    at: integer().notNull(),
  },
  (table) => [index("request_parts_request").on(table.request)],
);

export const requestDrafts = sqliteTable(
  "request_drafts",
  {
    id: text().primaryKey(),
    request: ofRequest(),
    version: integer().notNull(),
    writer: text().$type<Draft["writer"]>().notNull(),
    author: json<Author>().notNull(),
    title: text().notNull(),
    fields: json<Draft["fields"]>().notNull(),
    citations: json<Draft["citations"]>().notNull(),
    proposal: json<NonNullable<Draft["proposal"]>>(),
    at: integer().notNull(),
  },
  (table) => [uniqueIndex("request_drafts_version").on(table.request, table.version)],
);

/** The audit log. Triggers in the migration refuse to change or delete an entry. */
export const requestEvents = sqliteTable(
  "request_events",
  {
    id: text().primaryKey(),
    request: ofRequest(),
    author: json<Author>().notNull(),
    via: text(),
    action: text().notNull(),
    text: text().notNull(),
    at: integer().notNull(),
  },
  (table) => [index("request_events_request").on(table.request)],
);

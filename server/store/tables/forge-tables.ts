import { index, integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { ForgeKind } from "../../../shared/forge.ts";
import type { Override } from "../../../shared/landing.ts";
import type { CiJob, Hold, PullReviews, PullState } from "../../../shared/pull.ts";
import type { RequestApproval } from "../../../shared/request/request-work.ts";
import { flag, json } from "./columns.ts";
import { ofRequest } from "./request-tables.ts";

export const pulls = sqliteTable(
  "pulls",
  {
    id: text().primaryKey(),
    /** As on runs. */
    driver: text().notNull(),
    /** The local branch. */
    branch: text().notNull(),
    ticket: text(),
    kind: text().$type<ForgeKind>().notNull(),
    /** The address of the repository that it is to land in. */
    repository: text().notNull(),
    /** Null from just before the forge is asked to open it until the forge has been seen to have done so. */
    number: integer(),
    /** Null where its fork is gone. */
    sourcePath: text(),
    sourceBranch: text().notNull(),
    baseBranch: text().notNull(),
    title: text().notNull(),
    state: text().$type<PullState>().notNull(),
    isDraft: flag(),
    head: text().notNull(),
    /** When Muster first saw that head. */
    headAt: integer(),
    hasConflicts: flag().default(false),
    hold: text().$type<Hold>(),
    jobs: json<CiJob[]>(),
    reviews: json<PullReviews>(),
    landed: text(),
    problem: text(),
    /** The problem will not pass by itself, as with a token that has expired. */
    isProblemLasting: flag().default(false),
    /** Where Muster put the branch, if it made it. While it is still there, it holds no work of the user's. */
    fetched: text(),
    /** Recorded before the forge is asked to merge that head. */
    override: json<Override & { head: string }>(),
    /** When pilot last merged the base into its branch. */
    updatedAt: integer(),
    sentAt: integer(),
    at: integer().notNull(),
  },
  (table) => [index("pulls_branch").on(table.branch)],
);

/** Each time that a destination was asked to make a request's work. It is written first, and outlives its approval. */
export const requestAttempts = sqliteTable(
  "request_attempts",
  {
    /** On a board, this is also the ticket's id. */
    id: text().primaryKey(),
    request: ofRequest(),
    approval: json<RequestApproval>().notNull(),
    /** The forge's account that asked. */
    account: text(),
    /** "absent" is what Muster found by looking, and "denied" what a person says. */
    outcome: text().$type<"unknown" | "made" | "refused" | "absent" | "denied">().notNull(),
    /** Until then, the destination may still be working on it. */
    settlesAt: integer().notNull(),
    at: integer().notNull(),
  },
  (table) => [index("request_attempts_request").on(table.request)],
);

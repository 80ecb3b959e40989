import { index, integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { ForgeKind } from "../../shared/forge.ts";
import type { Override } from "../../shared/landing.ts";
import type { CiJob, Hold, PullReviews, PullState } from "../../shared/pull.ts";
import { flag, json } from "./columns.ts";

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

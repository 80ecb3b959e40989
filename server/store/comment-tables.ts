import { sqliteTable, text } from "drizzle-orm/sqlite-core";

export const reviewComments = sqliteTable("review_comments", { id: text().primaryKey() });

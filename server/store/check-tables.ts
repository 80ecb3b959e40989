import { sqliteTable, text } from "drizzle-orm/sqlite-core";

export const checkRuns = sqliteTable("check_runs", { id: text().primaryKey() });

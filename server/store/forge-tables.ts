import { sqliteTable, text } from "drizzle-orm/sqlite-core";

export const pulls = sqliteTable("pulls", { id: text().primaryKey() });

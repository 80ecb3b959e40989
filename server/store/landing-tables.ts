import { sqliteTable, text } from "drizzle-orm/sqlite-core";

export const landings = sqliteTable("landings", { id: text().primaryKey() });

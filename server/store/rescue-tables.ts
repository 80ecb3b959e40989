import { sqliteTable, text } from "drizzle-orm/sqlite-core";

export const rescues = sqliteTable("rescues", { id: text().primaryKey() });

import { integer, sqliteTable, text } from "drizzle-orm/sqlite-core";

/** The rows written lately, by any process. The backup follows this list, and remembers how far it has got. */
export const backupQueue = sqliteTable("backup_queue", {
  seq: integer().primaryKey(),
  /** Random, so that two copies of a record that have parted ways are never taken for one. */
  mark: text().notNull(),
  tableName: text().notNull(),
  row: integer().notNull(),
});

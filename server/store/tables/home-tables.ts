import { integer, primaryKey, sqliteTable, text } from "drizzle-orm/sqlite-core";

// After a change here, `npm run migrations` writes the migration.

export const projects = sqliteTable("projects", {
  id: text().primaryKey(),
  path: text().notNull().unique(),
  openedAt: integer().notNull(),
});

export const devices = sqliteTable("devices", {
  id: text().primaryKey(),
  tokenHash: text().notNull().unique(),
  name: text().notNull(),
  pairedAt: integer().notNull(),
  /** Where it was paired. */
  origin: text(),
  lastUsedAt: integer(),
});

/** The address of a tunnel or proxy that a person has named. */
export const origins = sqliteTable("origins", {
  origin: text().primaryKey(),
  addedAt: integer().notNull(),
});

export const pairingCodes = sqliteTable("pairing_codes", {
  hash: text().primaryKey(),
  expiresAt: integer().notNull(),
});

export const trustedFiles = sqliteTable(
  "trusted_files",
  { project: text().notNull(), path: text().notNull(), hash: text().notNull() },
  (table) => [primaryKey({ columns: [table.project, table.path] })],
);

/** A person's leave for pilot to merge: a whole wave as it was confirmed, or one row's exact files. */
export const mergeAuthorizations = sqliteTable(
  "merge_authorizations",
  {
    project: text().notNull(),
    /** The id of the wave or the row. */
    subject: text().notNull(),
    /** Of the plan, or of the files. */
    hash: text().notNull(),
    at: integer().notNull(),
  },
  (table) => [primaryKey({ columns: [table.project, table.subject] })],
);

/** A project's webhook is on while it has a row here. */
export const webhooks = sqliteTable("webhooks", {
  project: text()
    .primaryKey()
    .references(() => projects.id, { onDelete: "cascade" }),
  tokenHash: text().notNull().unique(),
  since: integer().notNull(),
});

import { randomUUID } from "node:crypto";
import {
  chmodSync,
  existsSync,
  linkSync,
  readdirSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { basename, join } from "node:path";
import Sqlite from "better-sqlite3";
import { codeOf, fullDisk, isDiskFull, MusterError, messageOf } from "../../shared/error.ts";
import type { Loss } from "../../shared/exchange.ts";
import { sha256 } from "./digest.ts";
import { ensurePrivateFolder, PRIVATE_FILE } from "./home.ts";

export type DatabaseFile = {
  file: string;
  /** SQL scripts, oldest first. The database's version is how many it has had. */
  migrations: string[];
  backupFolder: string;
  /** Reads every page first, which takes time on a large file. */
  verify?: boolean;
};

export type Connection = {
  sqlite: Sqlite.Database;
  /** False once the file has been deleted or replaced. SQLite itself would go on writing to it. */
  isInPlace(): boolean;
};

const APPLICATION_ID = 0x4d535452; // "MSTR"
// In WAL mode a reader waits only for another process's recovery or last checkpoint.
export const READ_WAIT_MS = 1000;
// The log would otherwise keep the size of the largest import.
const LOG_KEPT_BYTES = 16 * 1024 * 1024;
const OLD_FORMATS_KEPT = 3;

export class LostDatabase extends MusterError {
  readonly state: Loss["state"];
  /** What has happened, without the advice. */
  readonly fact: string;

  constructor(file: string, damage?: string, cause?: unknown) {
    const fact = `${file} is ${damage ? `damaged (${damage}) and was left untouched` : "missing"}.`;
    super("unavailable", `The database ${fact} Restore a copy, or move its files away to start empty.`, {
      cause,
    });
    this.state = damage ? "damaged" : "missing";
    this.fact = fact;
  }
}

export const isBusy = (error: unknown) => codeOf(error)?.startsWith("SQLITE_BUSY") ?? false;

export function explain(file: string, error: unknown) {
  const code = codeOf(error) ?? "";
  if (/^SQLITE_(CORRUPT|NOTADB)/.test(code)) return new LostDatabase(file, messageOf(error), error);
  if (!/^(SQLITE_(CANTOPEN|READONLY|FULL|IOERR|BUSY)|EACCES|EROFS|ENOSPC)/.test(code)) return error;
  // With no room for the log's index, SQLite speaks only of an I/O error.
  if (isDiskFull(error) || code === "SQLITE_IOERR_SHMSIZE")
    return new MusterError("unavailable", fullDisk(file), { cause: error });
  const advice = "Check that it can be written, that its disk has room and that no program keeps it locked.";
  return new MusterError("unavailable", `Cannot use ${file} (${messageOf(error)}). ${advice}`, {
    cause: error,
  });
}

export const versionOf = (sqlite: Sqlite.Database, options: DatabaseFile) =>
  knownVersion(Number(sqlite.pragma("user_version", { simple: true })), options);

export function knownVersion(version: number, { file, migrations }: DatabaseFile) {
  if (version <= migrations.length) return version;
  throw new MusterError(
    "refused",
    `${file} was written by a newer Muster (format ${version}; this one reads up to ${migrations.length}). Update Muster, then run "muster restart".`,
  );
}

function applyMigrations(sqlite: Sqlite.Database, migrations: string[], from: number) {
  for (const script of migrations.slice(from)) sqlite.exec(script);
  sqlite.pragma(`user_version = ${migrations.length}`);
}

/** The file appears whole or not at all, so an empty or foreign file in its place is always damage. */
export function create(
  { file, migrations }: DatabaseFile,
  steps: { fill?(draft: Sqlite.Database): void; makeRoom?(): void } = {},
) {
  const draft = `${file}-${randomUUID()}`;
  writeFileSync(draft, "", { mode: PRIVATE_FILE });
  try {
    const sqlite = new Sqlite(draft);
    sqlite.pragma("foreign_keys = OFF");
    sqlite.transaction(() => {
      sqlite.pragma(`application_id = ${APPLICATION_ID}`);
      applyMigrations(sqlite, migrations, 0);
      steps.fill?.(sqlite);
    })();
    sqlite.pragma("journal_mode = WAL");
    sqlite.close();
    steps.makeRoom?.();
    linkSync(draft, file);
  } catch (error) {
    if (codeOf(error) !== "EEXIST") throw error;
  } finally {
    rmSync(draft, { force: true });
  }
}

/** No trace of it is left. The log is looked for first, since another process may be creating both. */
export const isUnmade = (file: string) => !existsSync(`${file}-wal`) && !existsSync(file);

/** Renames a database with its log, which SQLite would apply to the next file of that name. Returns the new name. */
export function setAside(file: string) {
  const aside = `${file}.aside-${new Date().toISOString().replaceAll(":", "")}`;
  const found = ["", "-wal"].filter((suffix) => existsSync(file + suffix));
  for (const suffix of found) renameSync(file + suffix, aside + suffix);
  rmSync(`${file}-shm`, { force: true });
  return found.includes("") ? aside : null;
}

export const isSound = (sqlite: Sqlite.Database) =>
  sqlite.pragma("quick_check(1)", { simple: true }) === "ok";

/** Uses a read-only connection, which never checkpoints into a damaged file. */
function inspect(options: DatabaseFile) {
  const sqlite = new Sqlite(options.file, { readonly: true, timeout: READ_WAIT_MS });
  try {
    if (sqlite.pragma("application_id", { simple: true }) !== APPLICATION_ID) {
      throw new LostDatabase(options.file, "it is empty, or not Muster's");
    }
    const version = versionOf(sqlite, options);
    if (options.verify && !isSound(sqlite)) {
      throw new LostDatabase(options.file, "it fails SQLite's integrity check");
    }
    return version;
  } finally {
    sqlite.close();
  }
}

/** Call under the write lock. The backup has a connection of its own, since VACUUM cannot run in a transaction. */
function migrate(sqlite: Sqlite.Database, options: DatabaseFile) {
  const version = versionOf(sqlite, options);
  if (version === options.migrations.length) return;
  const origin = sha256(options.file).slice(0, 8);
  const stem = `${basename(options.file, ".db")}-${origin}-format`;
  const folder = ensurePrivateFolder(options.backupFolder);
  const backup = join(folder, `${stem}${version}-${Date.now()}.db`);
  const reader = new Sqlite(options.file, { readonly: true });
  try {
    reader.prepare("VACUUM INTO ?").run(backup);
  } finally {
    reader.close();
  }
  chmodSync(backup, PRIVATE_FILE);
  applyMigrations(sqlite, options.migrations, version);
  const oldestFirst = readdirSync(folder)
    .filter((name) => name.startsWith(stem))
    .map((name) => join(folder, name))
    .sort((a, b) => statSync(a).mtimeMs - statSync(b).mtimeMs);
  for (const old of oldestFirst.slice(0, -OLD_FORMATS_KEPT)) rmSync(old);
}

const inodeOf = (file: string) => statSync(file, { throwIfNoEntry: false })?.ino;

/** Opens a database that exists, and brings it up to date. Throws SQLITE_BUSY if that has to wait. */
export function connect(options: DatabaseFile): Connection {
  const { file } = options;
  const inode = inodeOf(file);
  if (inode === undefined) throw new LostDatabase(file);
  const version = inspect(options);
  const sqlite = new Sqlite(file, { fileMustExist: true, timeout: READ_WAIT_MS });
  try {
    // The first read opens the log.
    versionOf(sqlite, options);
    sqlite.exec(`PRAGMA busy_timeout = 0; PRAGMA journal_size_limit = ${LOG_KEPT_BYTES}`);
    // On macOS a plain sync leaves the data in the drive's cache, where a power cut loses it.
    sqlite.pragma("fullfsync = ON");
    if (version < options.migrations.length) {
      // A migration may rebuild a table that others refer to.
      sqlite.pragma("foreign_keys = OFF");
      sqlite.transaction(migrate).immediate(sqlite, options);
      sqlite.pragma("foreign_keys = ON");
    }
  } catch (error) {
    sqlite.close();
    throw error;
  }
  const logInode = inodeOf(`${file}-wal`);
  return { sqlite, isInPlace: () => inodeOf(file) === inode && inodeOf(`${file}-wal`) === logInode };
}

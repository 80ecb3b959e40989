import { existsSync, readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import type Sqlite from "better-sqlite3";
import type { Backup } from "../../../shared/exchange.ts";
import { connect, create, explain, isUnmade, LostDatabase, setAside } from "../connection.ts";
import { sha256 } from "../digest.ts";
import { ensurePrivateFolder } from "../home.ts";

// Rows are kept as JSON, without the record's indexes, so that following a write costs a fraction of making it.
const SCHEMA = `
  create table backups (
    id integer primary key autoincrement, isCurrent integer not null, format integer not null,
    path text not null, folder text not null, at integer not null, seq integer not null, mark text not null
  );
  create table rows (
    backup integer not null, tableName text not null, row integer not null, data text not null,
    unique (backup, tableName, row)
  );`;

const ABANDONED_MS = 180 * 24 * 3600 * 1000;

/** `seq` and `mark` name the last entry of the record's queue that it holds. */
export type BackupRow = {
  id: number;
  isCurrent: number;
  format: number;
  path: string;
  folder: string;
  at: number;
  seq: number;
  mark: string;
};

export const backupFolder = (home: string) => join(home, "backups");

/** One file holds all the backups of the project at one path. */
export const backupFile = (home: string, root: string) =>
  join(backupFolder(home), `record-${sha256(root).slice(0, 16)}.db`);

/** Stays the same when a folder is moved, and differs for a new folder of the same name. */
export function folderIdentity(root: string) {
  const { ino, birthtimeMs } = statSync(root);
  return `${ino}-${birthtimeMs}`;
}

const optionsFor = (home: string, file: string) => ({
  file,
  migrations: [SCHEMA],
  backupFolder: backupFolder(home),
});

/** Makes the file if need be. One that is damaged is set aside. */
export function connectToBackups(home: string, root: string, verify = false) {
  const options = { ...optionsFor(home, backupFile(home, root)), verify };
  ensurePrivateFolder(options.backupFolder);
  if (isUnmade(options.file)) create(options);
  try {
    return connect(options);
  } catch (error) {
    if (!(explain(options.file, error) instanceof LostDatabase)) throw error;
    setAside(options.file);
    create(options);
    return connect(options);
  }
}

export function readBackups<T>(home: string, file: string, query: (backups: Sqlite.Database) => T) {
  const { sqlite } = connect(optionsFor(home, file));
  try {
    return sqlite.transaction(query)(sqlite);
  } finally {
    sqlite.close();
  }
}

/** The current one first, then the newest. */
export const backupRows = (backups: Sqlite.Database) =>
  backups.prepare<[], BackupRow>("select * from backups order by isCurrent desc, at desc, id desc").all();

export function summarize(backups: Sqlite.Database, row: BackupRow, root: string): Backup {
  const found = backups
    .prepare<[number], Pick<Backup, "tickets" | "lastTitle">>(
      `select count(*) as tickets, max(row), data ->> 'title' as lastTitle from rows
       where backup = ? and tableName = 'tickets' and data ->> 'deleted_at' is null`,
    )
    .get(row.id);
  return {
    id: row.id,
    at: row.at,
    tickets: found?.tickets ?? 0,
    lastTitle: found?.lastTitle ?? null,
    isCurrent: Boolean(row.isCurrent),
    path: row.path,
    isSameFolder: row.folder === folderIdentity(root),
  };
}

export const isEmpty = (backups: Sqlite.Database, { id }: BackupRow) =>
  !backups.prepare("select 1 from rows where backup = ?").get(id);

/** Every project's file, with its latest backup. One that cannot be read is no other project's concern. */
function everyProject(home: string) {
  const folder = backupFolder(home);
  const names = existsSync(folder) ? readdirSync(folder).filter((name) => /^record-\w+\.db$/.test(name)) : [];
  return names.flatMap((name) => {
    const file = join(folder, name);
    try {
      return readBackups(home, file, backupRows)
        .slice(0, 1)
        .map((latest) => ({ ...latest, file }));
    } catch {
      return [];
    }
  });
}

/** The file made for this path, or else for this folder before it was moved. */
export function findBackupFile(home: string, root: string) {
  const own = backupFile(home, root);
  const identity = folderIdentity(root);
  const all = everyProject(home).sort((a, b) => b.at - a.at);
  const found = all.find(({ file }) => file === own) ?? all.find(({ folder }) => folder === identity);
  return found?.file ?? (existsSync(own) ? own : undefined);
}

/** What a lost record can be restored from: undefined if nothing was ever in it, null if its backup cannot be read. */
export function backupOnOffer(home: string, root: string) {
  const file = findBackupFile(home, root);
  if (!file) return undefined;
  try {
    return readBackups(home, file, (backups) => {
      const [latest] = backupRows(backups);
      return latest?.isCurrent && !isEmpty(backups, latest) ? summarize(backups, latest, root) : undefined;
    });
  } catch {
    return null;
  }
}

export function removeAbandonedBackups(home: string, now: number) {
  for (const { file, path, at } of everyProject(home)) {
    if (now - at < ABANDONED_MS || existsSync(path)) continue;
    for (const suffix of ["", "-wal", "-shm"]) rmSync(file + suffix, { force: true });
  }
}

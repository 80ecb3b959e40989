import type Sqlite from "better-sqlite3";
import { isDiskFull, MusterError, messageOf } from "../../../shared/error.ts";
import { type Connection, explain, isBusy, LostDatabase } from "../connection.ts";
import { databaseFile } from "../project-folder.ts";
import {
  copyAll,
  copyChanges,
  currentBackup,
  follows,
  isBehind,
  queueWrites,
  trimQueue,
} from "./backup-copy.ts";
import { backupFile, connectToBackups } from "./backup-file.ts";

type Options = { home: string; root: string; verify: boolean; onError(error: Error): void };

export function refuseIfBehind(root: string, record: Sqlite.Database, backups: Sqlite.Database) {
  const backup = currentBackup(backups);
  if (backup && !follows(backup, record) && isBehind(record, backups, backup)) {
    throw new LostDatabase(databaseFile(root), "it lacks changes that its backup has");
  }
}

/** Copies each write to the backup before it is acknowledged. A backup that fails holds up no write. */
export function createBackupKeeper({ home, root, verify, onError }: Options) {
  const queueing = new WeakSet<Sqlite.Database>();
  let open: Connection | undefined;
  let mustVerify = verify;

  function close() {
    open?.sqlite.close();
    open = undefined;
  }

  function giveUp(cause: unknown) {
    close();
    mustVerify ||= explain(backupFile(home, root), cause) instanceof LostDatabase;
    const message = `The record is saved, but its backup in ${home} is behind (${isDiskFull(cause) ? "its disk is full" : messageOf(cause)}). It catches up when it can be written.`;
    onError(new MusterError("unavailable", message, { cause }));
  }

  /** Taken before the record's lock, so that a large write is copied by its own process and not by the next. */
  function lock() {
    try {
      if (!open?.isInPlace()) {
        close();
        open = connectToBackups(home, root, mustVerify);
        mustVerify = false;
      }
      return open.sqlite.exec("begin immediate");
    } catch (error) {
      if (isBusy(error)) throw error;
      return void giveUp(error);
    }
  }

  function catchUp(record: Sqlite.Database, backups: Sqlite.Database) {
    record.exec("begin");
    try {
      const backup = currentBackup(backups);
      if (backup && follows(backup, record)) copyChanges(record, backups, backup);
      else copyAll(record, backups, root);
      backups.exec("commit");
    } finally {
      if (record.inTransaction) record.exec("rollback");
    }
  }

  return {
    close,
    aroundWrite<T>({ sqlite: record }: Connection, commit: () => T) {
      if (!queueing.has(record)) queueWrites(record);
      queueing.add(record);
      const backups = lock();
      try {
        try {
          if (backups) refuseIfBehind(root, record, backups);
        } catch (error) {
          if (error instanceof LostDatabase || isBusy(error)) throw error;
          giveUp(error);
        }
        const result = commit();
        // Nothing may be thrown from here on, or the write would be tried again.
        try {
          if (backups?.open) catchUp(record, backups);
          trimQueue(record);
        } catch (error) {
          if (!isBusy(error)) giveUp(error);
        }
        return result;
      } finally {
        if (backups?.inTransaction) backups.exec("rollback");
      }
    },
  };
}

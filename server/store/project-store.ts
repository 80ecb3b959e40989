import { closeSync, constants, existsSync, futimesSync, openSync, watch } from "node:fs";
import { basename } from "node:path";
import { MusterError } from "../../shared/error.ts";
import { describeBackup, type Loss } from "../../shared/exchange.ts";
import type { Actor } from "../../shared/history.ts";
import { backupFolder, backupOnOffer } from "./backup/backup-file.ts";
import { createBackupKeeper } from "./backup/backup-keeper.ts";
import type { LostDatabase } from "./connection.ts";
import { type Db, inOrder, openDatabase } from "./database.ts";
import { type Writer, writerFor } from "./history.ts";
import { PRIVATE_FILE } from "./home.ts";
import { prepared } from "./prepared.ts";
import { databaseFile, folderGone, prepareStateFolder, stateFolder } from "./project-folder.ts";

const migrations = inOrder(
  import.meta.glob<string>("./migrations/project/*.sql", { query: "?raw", import: "default", eager: true }),
);

// The watcher can miss a change, such as one by a process that died between its commit and its touch.
const POLL_MS = 1000;

export type ProjectStore = {
  root: string;
  read<T>(query: (db: Db) => T): T;
  write<T>(actor: Actor, change: (writer: Writer) => T, options?: { durable: boolean }): Promise<T>;
  /** Brings the backup up to date. Every write does that too, unless its process cannot reach the home. */
  backUp(): Promise<void>;
  /** False once the record has been deleted, replaced or found damaged. */
  isAsOpened(): boolean;
  /** Calls `listener` whenever any process may have written. Returns the way to stop. */
  watch(listener: () => void): () => void;
  close(): void;
};

const dataVersion = prepared((db) => ({ prepare: () => db.$client.prepare("PRAGMA data_version").pluck() }));

/** A watcher on the database itself does not wake reliably, so writers touch a file beside it. */
function touch(file: string) {
  try {
    const fd = openSync(file, constants.O_CREAT | constants.O_WRONLY | constants.O_NOFOLLOW, PRIVATE_FILE);
    futimesSync(fd, new Date(), new Date());
    closeSync(fd);
  } catch {
    // The write is committed, and the poll will find it.
  }
}

export const recordFile = (home: string, root: string) => ({
  file: databaseFile(root),
  migrations,
  backupFolder: backupFolder(home),
});

/** Refuses work on a record that is missing or damaged, and offers its backup. */
export class LostRecord extends MusterError {
  readonly loss: Loss;

  constructor(home: string, root: string, lost: LostDatabase) {
    const backup = backupOnOffer(home, root) ?? null;
    const offer = backup
      ? `There is a backup from ${describeBackup(backup)}${backup.isSameFolder ? "" : ", made for an earlier folder at this path"}. A person can bring it back with "muster restore", or`
      : "No backup of it was found. A person can put the file back, or";
    super("unavailable", `The record ${lost.fact} ${offer} start again with "muster restore --empty".`, {
      cause: lost,
    });
    this.loss = { state: lost.state, backup };
  }
}

export type StoreOptions = {
  /** Reads every page first, and fails at once if the record is lost. Otherwise each use fails until it is restored. */
  verify?: boolean;
  onBackupError?(error: Error): void;
};

export async function openProjectStore(
  home: string,
  root: string,
  { verify = false, onBackupError = (error) => console.error(`muster: ${error.message}`) }: StoreOptions = {},
): Promise<ProjectStore> {
  prepareStateFolder(home, root);
  const keeper = createBackupKeeper({ home, root, verify, onError: onBackupError });
  let hasBeenLost = false;
  const database = await openDatabase({
    ...recordFile(home, root),
    verify,
    waitsForRestore: !verify,
    mayCreate: () => backupOnOffer(home, root) === undefined,
    aroundWrite: keeper.aroundWrite,
    onLost(lost) {
      hasBeenLost = true;
      return existsSync(root) ? new LostRecord(home, root, lost) : folderGone(root);
    },
  });
  const changedFile = `${databaseFile(root)}.changed`;
  const listeners = new Set<() => void>();
  let stopWatching: (() => void) | undefined;

  function tellListeners() {
    for (const listener of listeners) listener();
  }

  /** Changes with each commit of another connection. Where it cannot be read, it equals nothing. */
  function writesOfOthers() {
    try {
      return database.read((db) => dataVersion(db).get());
    } catch {
      return Number.NaN;
    }
  }

  /** All listeners share one timer, since waking up is most of what an idle server does. */
  function watchForOthers() {
    let seen = writesOfOthers();
    const watcher = watch(stateFolder(root), (event, name) => {
      if (event === "rename") return tellListeners();
      if (name !== basename(changedFile)) return;
      // This store has told of its own writes already.
      const before = seen;
      seen = writesOfOthers();
      if (seen !== before) tellListeners();
    }).on("error", () => watcher.close());
    const timer = setInterval(tellListeners, POLL_MS);
    return () => {
      clearInterval(timer);
      watcher.close();
    };
  }

  return {
    root,
    read: database.read,
    async write(actor, change, options) {
      const result = await database.write((db) => change(writerFor(db, actor, Date.now())), options);
      touch(changedFile);
      tellListeners();
      return result;
    },
    backUp: () => database.write(() => {}),
    isAsOpened: () => !hasBeenLost && database.isOnFirstFile(),
    watch(listener) {
      listeners.add(listener);
      stopWatching ??= watchForOthers();
      return () => {
        listeners.delete(listener);
        if (listeners.size > 0) return;
        stopWatching?.();
        stopWatching = undefined;
      };
    },
    close() {
      database.close();
      keeper.close();
    },
  };
}

/** Resolves with the first value that `query` finds, or with undefined when the time is up. */
export function waitFor<T>(store: ProjectStore, query: (db: Db) => T | undefined, timeoutMs?: number) {
  let stop = () => {};
  let timer: NodeJS.Timeout | undefined;
  return new Promise<T | undefined>((resolve, reject) => {
    const look = () => {
      try {
        const found = store.read(query);
        if (found !== undefined) resolve(found);
      } catch (error) {
        reject(error);
      }
    };
    stop = store.watch(look);
    look();
    if (timeoutMs !== undefined) timer = setTimeout(resolve, timeoutMs, undefined);
  }).finally(() => {
    stop();
    clearTimeout(timer);
  });
}

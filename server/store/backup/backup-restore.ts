import type Sqlite from "better-sqlite3";
import { MusterError } from "../../../shared/error.ts";
import type { Backup } from "../../../shared/exchange.ts";
import { connect, create, explain, LostDatabase, setAside } from "../connection.ts";
import { whenUnlocked } from "../database.ts";
import { databaseFile, prepareStateFolder } from "../project-folder.ts";
import { openProjectStore, recordFile } from "../project-store.ts";
import { copyBack } from "./backup-copy.ts";
import {
  type BackupRow,
  backupFile,
  backupRows,
  connectToBackups,
  findBackupFile,
  folderIdentity,
  isEmpty,
  readBackups,
  summarize,
} from "./backup-file.ts";
import { refuseIfBehind } from "./backup-keeper.ts";

export type RestoreChoice = {
  /** Starts an empty record. The backups stay. */
  empty?: boolean;
  /** One that is named may also replace a sound record. */
  backup?: number;
  /** The path that the project had when its backups were made. */
  from?: string;
};

const sourceFile = (home: string, root: string, from?: string) =>
  from === undefined ? findBackupFile(home, root) : backupFile(home, from);

function inSource<T>(
  home: string,
  root: string,
  from: string | undefined,
  query: (backups: Sqlite.Database) => T,
) {
  const file = sourceFile(home, root, from);
  try {
    return file === undefined ? undefined : readBackups(home, file, query);
  } catch (error) {
    const explained = explain(file ?? "", error);
    if (explained instanceof LostDatabase && explained.state === "missing") return undefined;
    throw explained;
  }
}

export const listBackups = (home: string, root: string, from?: string): Backup[] =>
  inSource(home, root, from, (backups) => backupRows(backups).map((row) => summarize(backups, row, root))) ??
  [];

/** How many agents a sound record has alive, or undefined if it is lost. */
function liveAgentsIfSound(home: string, root: string, backups: Sqlite.Database) {
  let record: Sqlite.Database | undefined;
  try {
    record = connect({ ...recordFile(home, root), verify: true }).sqlite;
    refuseIfBehind(root, record, backups);
    return record.prepare<[], number>("select count(*) from agents where alive").pluck().get();
  } catch (error) {
    if (explain(databaseFile(root), error) instanceof LostDatabase) return undefined;
    throw error;
  } finally {
    record?.close();
  }
}

function refuseToReplace(liveAgents: number | undefined, { backup }: RestoreChoice) {
  if (liveAgents === undefined) return;
  if (backup === undefined) {
    throw new MusterError(
      "refused",
      'The record is sound, so nothing was changed. To replace it all the same, pick a backup from "muster restore --list" and name it with --backup.',
    );
  }
  if (liveAgents > 0) throw new MusterError("refused", "This project has live agents. Stop them first.");
}

/** Builds the new record in full, and only then moves the old one aside. */
function replaceRecord(home: string, root: string, source?: { backups: Sqlite.Database; row: BackupRow }) {
  const { migrations, ...record } = recordFile(home, root);
  if (source && source.row.format > migrations.length) {
    throw new MusterError(
      "refused",
      "That backup was made by a newer Muster. Update Muster, then restore it.",
    );
  }
  prepareStateFolder(home, root);
  let movedTo: string | null = null;
  create(
    { ...record, migrations: migrations.slice(0, source?.row.format) },
    {
      fill: (draft) => source && copyBack(source.backups, source.row, draft),
      makeRoom() {
        movedTo = setAside(record.file);
      },
    },
  );
  return movedTo;
}

function restoreUnderLock(home: string, root: string, choice: RestoreChoice, own: Sqlite.Database) {
  refuseToReplace(liveAgentsIfSound(home, root, own), choice);
  own.exec("update backups set isCurrent = 0");
  if (choice.empty) return { backup: null, movedTo: replaceRecord(home, root) };

  const restored = inSource(home, root, choice.from, (backups) => {
    const row = backupRows(backups).find((row) =>
      choice.backup === undefined ? !isEmpty(backups, row) : row.id === choice.backup,
    );
    if (!row) return undefined;
    return { backup: summarize(backups, row, root), movedTo: replaceRecord(home, root, { backups, row }) };
  });
  if (!restored) {
    throw new MusterError(
      "not-found",
      `There is no ${choice.backup === undefined ? "backup" : `backup ${choice.backup}`} of ${choice.from ?? root}. See "muster restore --list", name the project's earlier path with --from, or start again with --empty.`,
    );
  }
  // It goes on following the record that was made from it.
  own
    .prepare("update backups set isCurrent = 1, folder = ? where id = ? and path = ?")
    .run(folderIdentity(root), restored.backup.id, restored.backup.path);
  return restored;
}

/** Puts a backup, or an empty record, in place of a lost one. `movedTo` is where the file that it replaced now is. */
export async function restoreRecord(home: string, root: string, choice: RestoreChoice) {
  const restored = await whenUnlocked(() => {
    const { sqlite } = connectToBackups(home, root, choice.empty);
    try {
      // Every writer takes this lock first.
      return sqlite.transaction(() => restoreUnderLock(home, root, choice, sqlite)).immediate();
    } finally {
      sqlite.close();
    }
  }).catch((error) => {
    throw explain(databaseFile(root), error);
  });
  const store = await openProjectStore(home, root);
  await store.backUp().finally(store.close);
  return restored;
}

import { chmodSync, copyFileSync, existsSync, realpathSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { codeOf, MusterError, messageOf } from "../../../shared/error.ts";
import { MAX_FILE_BYTES } from "../../../shared/limits.ts";
import { PRIVATE_FILE } from "../../store/home.ts";
import { scratchFolder } from "../scratch.ts";

// The database, and the logs that may hold its latest rows.
const PARTS = ["", "-wal", "-journal"];
const COPY_TRIES = 20;

/** Tries again if the program that owns the files writes meanwhile. */
function copyAtRest(file: string, copy: string, name: string) {
  const look = () => PARTS.map((part) => statSync(file + part, { throwIfNoEntry: false }));
  const stampOf = (stats: ReturnType<typeof look>) =>
    stats.map((part) => `${part?.size} ${part?.mtimeMs}`).join();
  for (let tries = 0; tries < COPY_TRIES; tries++) {
    const before = look();
    if (before.reduce((bytes, part) => bytes + (part?.size ?? 0), 0) > MAX_FILE_BYTES) {
      throw new MusterError("invalid", `${name} with its log is over the limit of 100 MB.`);
    }
    for (const part of PARTS) {
      rmSync(copy + part, { force: true });
      if (!existsSync(file + part)) continue;
      copyFileSync(file + part, copy + part);
      chmodSync(copy + part, PRIVATE_FILE);
    }
    if (stampOf(look()) === stampOf(before)) return;
  }
  throw new MusterError("unavailable", `${name} keeps changing. Close AuricIDE, then import it again.`);
}

/** Reads a private copy, since SQLite writes beside any database in WAL mode that it opens. */
export function readCopy<T>(home: string, file: string, name: string, read: (copy: Sqlite.Database) => T) {
  const folder = scratchFolder(home);
  let copy: Sqlite.Database | undefined;
  try {
    copyAtRest(realpathSync(file), join(folder, "copy.db"), name);
    copy = new Sqlite(join(folder, "copy.db"));
    return read(copy);
  } catch (cause) {
    if (!codeOf(cause)?.startsWith("SQLITE_")) throw cause;
    throw new MusterError("invalid", `${name} is a damaged database (${messageOf(cause)}).`, { cause });
  } finally {
    copy?.close();
    rmSync(folder, { recursive: true, force: true });
  }
}

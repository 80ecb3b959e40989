import { setTimeout as sleep } from "node:timers/promises";
import { type BetterSQLite3Database, drizzle } from "drizzle-orm/better-sqlite3";
import {
  type Connection,
  connect,
  create,
  type DatabaseFile,
  explain,
  isBusy,
  isUnmade,
  knownVersion,
  LostDatabase,
  READ_WAIT_MS,
} from "./connection.ts";

export type Db = BetterSQLite3Database & { $client: Connection["sqlite"] };

export type Database = {
  /** Runs `query` on one consistent state. */
  read<T>(query: (db: Db) => T): T;
  /** Runs `change` as one immediate transaction. It waits for a lock without blocking the event loop. */
  write<T>(change: (db: Db) => T, options?: { durable: boolean }): Promise<T>;
  close(): void;
};

export type DatabaseOptions = DatabaseFile & {
  /** Asked when there is no file. */
  mayCreate?(): boolean;
  /** Opens even if the file is missing or damaged. Reads and writes then fail until it is restored. */
  waitsForRestore?: boolean;
  /** Wraps each attempt to write. */
  aroundWrite?<T>(connection: Connection, commit: () => T): T;
  /** Gives the error to throw. */
  onLost?(lost: LostDatabase): Error;
};

// Long enough to outlast the largest import.
const LOCK_WAIT_MS = 60_000;

/** Orders the result of `import.meta.glob` over a folder of migrations. */
export const inOrder = (files: Record<string, string>) =>
  Object.entries(files)
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([, script]) => script);

export async function whenUnlocked<T>(attempt: () => T): Promise<T> {
  const deadline = performance.now() + LOCK_WAIT_MS;
  for (let tries = 1; ; tries++) {
    try {
      return attempt();
    } catch (error) {
      if (!isBusy(error) || performance.now() > deadline) throw error;
      await sleep(Math.random() * Math.min(2 * tries, 25));
    }
  }
}

/** What each read and write needs, made once. A run's step takes hundreds of them. */
function makeReady(connection: Connection, options: DatabaseFile) {
  const { sqlite } = connection;
  const db: Db = drizzle(sqlite, { casing: "snake_case" });
  const format = sqlite.prepare<[], number>("PRAGMA user_version").pluck();
  const transaction = sqlite.transaction((work: (db: Db) => unknown) => {
    knownVersion(format.get() ?? 0, options);
    return work(db);
  });
  let settings = "";
  return {
    ...connection,
    transact: <T>(mode: "deferred" | "immediate", work: (db: Db) => T) => transaction[mode](work) as T,
    set(pragmas: string) {
      if (pragmas !== settings) sqlite.exec(pragmas);
      settings = pragmas;
    },
  };
}

export async function openDatabase(options: DatabaseOptions) {
  const { file, aroundWrite = (_connection, commit) => commit() } = options;
  let open: ReturnType<typeof makeReady> | undefined;
  let connections = 0;
  let isClosed = false;

  function rethrow(error: unknown): never {
    const explained = explain(file, error);
    throw explained instanceof LostDatabase && options.onLost ? options.onLost(explained) : explained;
  }

  /** Always to the file that now has the name, so that a running process carries on after a restore. */
  function connected() {
    if (open?.isInPlace()) return open;
    if (isClosed) throw new Error(`${file} has been closed.`);
    open?.sqlite.close();
    open = undefined;
    const connection = connect(options);
    connections++;
    open = makeReady(connection, options);
    return open;
  }

  await whenUnlocked(() => {
    if (isUnmade(file) && (options.mayCreate?.() ?? true)) create(options);
    connected();
  }).catch((error) => {
    if (!(options.waitsForRestore && explain(file, error) instanceof LostDatabase)) rethrow(error);
  });

  const database: Database = {
    read(query) {
      try {
        const connection = connected();
        connection.set(`PRAGMA busy_timeout = ${READ_WAIT_MS}`);
        return connection.transact("deferred", query);
      } catch (error) {
        return rethrow(error);
      }
    },
    write: (change, { durable } = { durable: false }) =>
      whenUnlocked(() => {
        const connection = connected();
        connection.set(`PRAGMA busy_timeout = 0; PRAGMA synchronous = ${durable ? "FULL" : "NORMAL"}`);
        return aroundWrite(connection, () => {
          const result = connection.transact("immediate", change);
          // It may have gone during the transaction.
          if (!connection.isInPlace()) throw new LostDatabase(file);
          return result;
        });
      }).catch(rethrow),
    close() {
      isClosed = true;
      open?.sqlite.close();
    },
  };
  return { ...database, isOnFirstFile: () => connections === 1 && Boolean(open?.isInPlace()) };
}

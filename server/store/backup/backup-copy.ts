import type Sqlite from "better-sqlite3";
import { insertAll } from "../bulk.ts";
import { type BackupRow, backupRows, folderIdentity, isEmpty, summarize } from "./backup-file.ts";

type Db = Sqlite.Database;
type Position = Pick<BackupRow, "seq" | "mark">;

const BACKUPS_KEPT = 5;
// A backup that is further behind than this starts afresh.
const QUEUE_KEPT = 2048;
const NEW_MARK = "hex(randomblob(8))";

const prepared = new WeakMap<Db, Map<string, Sqlite.Statement>>();

/** Prepared once for each connection, since these run with every write. */
function statement<Row>(db: Db, key: string, sql = () => key) {
  const known = prepared.get(db) ?? new Map<string, Sqlite.Statement>();
  prepared.set(db, known);
  if (!known.has(key)) known.set(key, db.prepare(sql()));
  return known.get(key) as Sqlite.Statement<unknown[], Row>;
}

/** Not the search index, which is made from these. */
const tablesOf = (record: Db) =>
  record
    .prepare<[], string>(
      `select name from pragma_table_list
       where schema = 'main' and type = 'table' and name not like 'sqlite%' and name != 'backup_queue'`,
    )
    .pluck()
    .all();

const columnsOf = (record: Db, table: string) =>
  record.prepare<[string], string>("select name from pragma_table_info(?)").pluck().all(table);

const asJson = (record: Db, table: string) =>
  `json_object(${columnsOf(record, table).map((column) => `'${column}', "${column}"`)})`;

/** One row as the backup holds it, or undefined if it has been deleted. */
const savedForm = (record: Db, table: string, row: number) =>
  statement<{ data: string }>(
    record,
    table,
    () => `select ${asJson(record, table)} as data from "${table}" where rowid = ?`,
  ).get(row)?.data;

/** Makes this connection list every row that it writes. The triggers are temporary, so migrations need not know of them. */
export function queueWrites(record: Db) {
  const triggers = tablesOf(record).flatMap((table) =>
    Object.entries({ insert: "new", update: "new", delete: "old" }).map(
      ([event, row]) =>
        `create temp trigger if not exists "queue_${table}_${event}" after ${event} on main."${table}" begin
           insert into backup_queue (mark, table_name, row) values (${NEW_MARK}, '${table}', ${row}.rowid);
         end`,
    ),
  );
  record.exec(triggers.join(";"));
  if (!endOfQueue(record)) startQueue(record);
}

const startQueue = (record: Db, from?: Position) =>
  record
    .prepare(
      `insert into backup_queue (seq, mark, table_name, row) values (?, coalesce(?, ${NEW_MARK}), '', 0)`,
    )
    .run(from?.seq ?? null, from?.mark ?? null);

/** In steps, so that most writes find nothing to drop. */
export const trimQueue = (record: Db) =>
  statement(
    record,
    `delete from backup_queue where seq < ((select max(seq) from backup_queue) / ${QUEUE_KEPT} - 1) * ${QUEUE_KEPT}`,
  ).run();

const endOfQueue = (record: Db) =>
  statement<Position>(record, "select seq, mark from backup_queue order by seq desc limit 1").get();

export const currentBackup = (backups: Db) =>
  statement<BackupRow>(backups, "select * from backups where isCurrent").get();

const formatOf = (record: Db) =>
  statement<{ user_version: number }>(record, "pragma user_version").get()?.user_version;

/** The record has come from the state in the backup, and its queue lists every change since. */
export const follows = (backup: BackupRow, record: Db) =>
  backup.format === formatOf(record) &&
  statement(record, "select 1 from backup_queue where seq = ? and mark = ?").get(backup.seq, backup.mark) !==
    undefined;

/** The record is an earlier state of what the backup holds, as when its log has been deleted. */
export function isBehind(record: Db, backups: Db, { id }: BackupRow) {
  const last = record.prepare<[], number | null>("select max(seq) from history").pluck().get() ?? 0;
  const entry = backups
    .prepare<[number, number], string>(
      "select data from rows where backup = ? and tableName = 'history' and row = ?",
    )
    .pluck();
  return entry.get(id, last) === savedForm(record, "history", last) && entry.get(id, last + 1) !== undefined;
}

export function copyChanges(record: Db, backups: Db, backup: BackupRow) {
  const end = endOfQueue(record);
  if (!end || end.seq === backup.seq) return;
  const changed = statement<{ name: string; row: number }>(
    record,
    "select distinct table_name as name, row from backup_queue where seq > ? and table_name != ''",
  );
  const put = statement(
    backups,
    "insert into rows values (?, ?, ?, ?) on conflict do update set data = excluded.data",
  );
  const remove = statement(backups, "delete from rows where backup = ? and tableName = ? and row = ?");
  for (const { name, row } of changed.all(backup.seq)) {
    const data = savedForm(record, name, row);
    if (data === undefined) remove.run(backup.id, name, row);
    else put.run(backup.id, name, row, data);
  }
  statement(backups, "update backups set at = ?, seq = ?, mark = ? where id = ?").run(
    Date.now(),
    end.seq,
    end.mark,
    backup.id,
  );
}

/** The one with the most tickets stays too, so that no series of bad records pushes out the good one. */
function prune(backups: Db, root: string) {
  const earlier = backupRows(backups).filter(({ isCurrent }) => !isCurrent);
  const filled = earlier.filter((row) => !isEmpty(backups, row));
  const kept = filled.slice(0, BACKUPS_KEPT - 1).map(({ id }) => id);
  if (filled.length > kept.length) {
    const [largest] = filled
      .map((row) => summarize(backups, row, root))
      .sort((a, b) => b.tickets - a.tickets);
    if (largest) kept.push(largest.id);
  }
  for (const { id } of earlier.filter((row) => !kept.includes(row.id))) {
    backups.prepare("delete from rows where backup = ?").run(id);
    backups.prepare("delete from backups where id = ?").run(id);
  }
}

/** Starts a new backup beside the earlier ones. */
export function copyAll(record: Db, backups: Db, root: string) {
  backups.exec("update backups set isCurrent = 0");
  const { lastInsertRowid } = backups
    .prepare("insert into backups values (null, 1, @format, @root, @folder, @at, @seq, @mark)")
    .run({
      format: formatOf(record),
      root,
      folder: folderIdentity(root),
      at: Date.now(),
      ...endOfQueue(record),
    });
  for (const table of tablesOf(record)) {
    const rows = record.prepare<unknown[], unknown[]>(
      `select ?, ?, rowid, ${asJson(record, table)} from "${table}"`,
    );
    insertAll(
      backups,
      "rows",
      ["backup", "tableName", "row", "data"],
      rows.raw().iterate(lastInsertRowid, table),
    );
  }
  prune(backups, root);
}

/** Fills a new record of the backup's format. */
export function copyBack(backups: Db, backup: BackupRow, record: Db) {
  const saved = backups.prepare<[number, string], { row: number; data: string }>(
    "select row, data from rows where backup = ? and tableName = ? order by row",
  );
  function* rowsOf(table: string, columns: string[]) {
    for (const { row, data } of saved.iterate(backup.id, table)) {
      const values = JSON.parse(data);
      yield [row, ...columns.map((column) => values[column])];
    }
  }
  for (const table of tablesOf(record)) {
    const columns = columnsOf(record, table);
    insertAll(record, table, ["rowid", ...columns], rowsOf(table, columns));
  }
  startQueue(record, backup);
}

import { closeSync, openSync, readSync, statSync } from "node:fs";
import { basename } from "node:path";
import { MusterError } from "../../shared/error.ts";
import type { ImportOptions } from "../../shared/exchange.ts";
import { PERSON } from "../../shared/history.ts";
import { readText } from "../config/json-file.ts";
import type { Db } from "../store/database.ts";
import { changedSince, latestSeq } from "../store/history.ts";
import type { ProjectStore } from "../store/project-store.ts";
import { applyPlan } from "./apply.ts";
import { readAuric } from "./auric/auric.ts";
import { readCopy } from "./auric/auric-file.ts";
import { readTickets } from "./csv/csv-import.ts";
import { readTable } from "./csv/csv-table.ts";
import type { Incoming } from "./incoming.ts";
import { FIELDS } from "./items.ts";
import { readJson } from "./json.ts";
import { planImport } from "./plan.ts";
import { reportOf } from "./report.ts";

/** A file that has been read, and is ready to be compared with a record. */
export type ImportFile = (db: Db) => Incoming;

function startOf(file: string) {
  if (!statSync(file, { throwIfNoEntry: false })?.isFile()) return "";
  const start = Buffer.alloc(16);
  const fd = openSync(file, "r");
  readSync(fd, start);
  closeSync(fd);
  return start.toString("latin1");
}

/** The content tells the format. Call before opening the record: closing any handle on that file would drop its locks. */
export function readImportFile(home: string, file: string, options: ImportOptions): ImportFile {
  const name = basename(file);
  const start = startOf(file);
  if (start.startsWith("SQLite format 3")) {
    const incoming = readCopy(home, file, name, (copy) => readAuric(copy, name));
    return () => incoming;
  }
  if (start.startsWith("PK\x03\x04")) {
    throw new MusterError("invalid", `${name} is a workbook or an archive. Save the sheet as CSV, in UTF-8.`);
  }
  const text = readText(file);
  if (/\.json$/i.test(name) || /^\s*\{/.test(text)) {
    const incoming = readJson(text, name);
    return () => incoming;
  }
  const table = readTable(text, name, options);
  return (db) => readTickets(db, table, options);
}

/** All or nothing. The plan is made without the write lock, and again under it only if the record has changed meanwhile. */
export async function importInto(store: ProjectStore, file: ImportFile, { dryRun = false }: ImportOptions) {
  function prepare(db: Db) {
    const incoming = file(db);
    const plan = planImport(db, incoming, Date.now());
    return { plan, report: reportOf(incoming, plan, dryRun), seq: latestSeq(db) };
  }
  const early = store.read(prepare);
  if (dryRun || !early.report.hasChanges) return early.report;
  const isOvertaken = (db: Db) =>
    latestSeq(db) < early.seq || changedSince(db, early.seq).some(({ entity }) => entity in FIELDS);
  return store.write(
    PERSON,
    ({ db }) => {
      const { plan, report } = isOvertaken(db) ? prepare(db) : early;
      applyPlan(db, plan);
      return report;
    },
    { durable: true },
  );
}

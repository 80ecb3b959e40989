import type Sqlite from "better-sqlite3";
import * as v from "valibot";
import { capitalized } from "../../../shared/text.ts";
import { derivedId } from "../../store/digest.ts";
import { readDate } from "../dates.ts";
import { asId, type Notes, shortName } from "../incoming.ts";
import { AURIC } from "./auric-offer.ts";

export type AuricRow = ReturnType<typeof rowOf>;

// Values that say nothing, and a column that only orders the rows.
const EMPTY = ["", "[]", "null"];
const Strings = v.pipe(v.string(), v.parseJson(), v.array(v.string()));

export const auricId = (id: string) => asId(id) ?? derivedId(AURIC, id);

const labelOf = (column: string) => capitalized(column.replaceAll("_", " "));

/** Remembers which columns have been understood, so that `rest` can give all the others. Any may be missing. */
function rowOf(table: string, values: Record<string, unknown>, notes: Notes) {
  const rest = new Map(Object.entries(values).map(([column, value]) => [column, String(value ?? "")]));
  rest.delete("sort_order");

  const peek = (column: string) => String(values[column] ?? "");
  function text(column: string) {
    rest.delete(column);
    return peek(column);
  }
  /** What `read` cannot make out stays among the rest. */
  function value<Value>(column: string, read: (text: string) => Value | undefined) {
    const found = EMPTY.includes(peek(column)) ? undefined : read(peek(column));
    if (found !== undefined) rest.delete(column);
    else if (!EMPTY.includes(peek(column)))
      notes.add(`A value of ${table}.${column} is not understood, and has its default`, peek(column));
    return found;
  }

  return {
    peek,
    text,
    value,
    id: auricId(text("id") || JSON.stringify(values)),
    title: (column: string) => text(column).trim() || "Untitled",
    link: (column: string) => value(column, auricId) ?? null,
    time: (column: string) => value(column, (time) => readDate(time)?.at),
    strings: (column: string) =>
      value(column, (json) => {
        const list = v.safeParse(Strings, json);
        return list.success ? list.output.filter((entry) => entry.trim()).map(shortName) : undefined;
      }) ?? [],
    keep: (column: string) => void rest.set(column, peek(column)),
    rest: () =>
      Object.fromEntries(
        [...rest].flatMap(([column, kept]) => (EMPTY.includes(kept) ? [] : [[labelOf(column), kept]])),
      ),
  };
}

/** Gives a table's rows in AuricIDE's order, and none if this database is too old to have the table. */
export function tableReader(copy: Sqlite.Database, notes: Notes) {
  const unread = new Set(
    copy
      .prepare<[], string>("select name from sqlite_schema where type = 'table' and name not like 'sqlite%'")
      .pluck()
      .all(),
  );
  const quote = (table: string) => `"${table.replaceAll('"', '""')}"`;
  return {
    has: (table: string) => unread.has(table),
    rows(table: string) {
      if (!unread.delete(table)) return [];
      return copy
        .prepare<[], Record<string, unknown>>(`select * from ${quote(table)}`)
        .all()
        .sort((a, b) => Number(a.sort_order ?? 0) - Number(b.sort_order ?? 0))
        .map((values) => rowOf(table, values, notes));
    },
    /** The tables that have rows and have not been read. */
    leftOver: () => [...unread].filter((table) => copy.prepare(`select 1 from ${quote(table)}`).get()),
  };
}

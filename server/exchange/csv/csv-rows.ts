import { addTo } from "../../../shared/collections.ts";
import type { ColumnField } from "../../../shared/exchange.ts";
import { withLineFeeds } from "../../../shared/text.ts";
import type { Db } from "../../store/database.ts";
import { derivedId } from "../../store/digest.ts";
import { asId, type Notes, shortName, wordOf } from "../incoming.ts";
import { changesReader } from "../queries.ts";
import type { Table } from "./csv-table.ts";
import type { CsvSource } from "./csv-words.ts";

export type Row = ReturnType<typeof rowsOf>[number] & { id: string };

// A spreadsheet may write the key 10001 as 10,001 or 10001.0.
const GROUPED = /^\d{1,3}(?:[\s,.']\d{3})+$/;

export function bareKey(key: string) {
  const bare = key.trim().toLowerCase().replace(/^#/, "");
  return GROUPED.test(bare) ? bare.replace(/\D/g, "") : bare.replace(/^(\d+)[.,]0$/, "$1");
}

function placesOf<Key>(keys: Key[]) {
  const places = new Map<Key, number[]>();
  for (const [at, key] of keys.entries()) addTo(places, key, at);
  return places;
}

export function rowsOf({ header, fields, rows }: Table, source: CsvSource) {
  const byField = placesOf(fields);
  const byName = placesOf(header.map(wordOf));
  // Our own cells hold the record's text exactly. Others have the line ends and padding of whatever saved them.
  const clean = (cell: string) => (source === "Muster CSV" ? cell : withLineFeeds(cell).trim());
  return rows.map(({ row, cells }) => {
    const filled = (places: number[] = []) =>
      places.map((at) => clean(cells[at] ?? "")).filter((cell) => cell.trim());
    return {
      row,
      cells,
      /** The cells of every column for this field. */
      all: (field: ColumnField) => filled(byField.get(field)),
      /** Undefined if the file has no such column. */
      text: (field: ColumnField) =>
        byField
          .get(field)
          ?.map((at) => clean(cells[at] ?? ""))
          .join("\n\n"),
      one: (field: ColumnField) => filled(byField.get(field))[0]?.trim(),
      named: (...names: string[]) => filled(names.flatMap((name) => byName.get(name) ?? []))[0]?.trim(),
    };
  });
}

/** Any two sheets may number their rows 1, 2, 3. Rows with mostly other titles than their keys had before are another sheet. */
function idsOfSheet(db: Db, keys: string[], titles: string[]) {
  const changesOf = changesReader(db);
  for (let sheet = 0; ; sheet++) {
    const ids = keys.map((key) => derivedId("CSV", sheet, key));
    const matches = ids.flatMap((id, at) => {
      const changes = changesOf("ticket", id);
      return changes.length > 0 ? changes.some(({ after }) => after.title === titles[at]) : [];
    });
    if (matches.filter(Boolean).length * 2 >= matches.length) return ids;
  }
}

/** Gives each row the id that it had in earlier imports: from its key, or else from its title. */
export function identify(db: Db, rows: Omit<Row, "id">[], source: CsvSource, notes: Notes): Row[] {
  const seen = new Map<string, number>();
  const titles = rows.map((row) => shortName(row.one("title") ?? ""));
  const keys = rows.map((row, at) => {
    // GitLab numbers each project's issues from 1, and has renamed issues to work items in its addresses.
    const key =
      (source === "GitLab" && row.named("url")?.replace("/work_items/", "/issues/")) || row.one("key");
    const name = key ? bareKey(key) : `title ${titles[at]}`;
    const earlier = seen.get(name) ?? 0;
    seen.set(name, earlier + 1);
    if (key && earlier > 0)
      notes.add("A key is in more than one row; each became a ticket, and links go to the first", key);
    return earlier > 0 ? `${name} ${earlier}` : name;
  });
  const ids = source === "CSV" ? idsOfSheet(db, keys, titles) : keys.map((key) => derivedId(source, key));
  return rows.map((row, at) => ({ ...row, id: asId(keys[at] ?? "") ?? ids[at] ?? "" }));
}

/** Finds the row that a link names, by key, second key or title. */
export function rowFinder(rows: Row[]) {
  const found = new Map<string, Row>();
  for (const field of ["key", "number", "title"] as const) {
    for (const row of rows) {
      const name = row.one(field);
      if (name && !found.has(bareKey(name))) found.set(bareKey(name), row);
    }
  }
  return (name: string) => found.get(bareKey(name));
}

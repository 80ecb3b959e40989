import { parse } from "csv-parse/sync";
import { MusterError, messageOf } from "../../../shared/error.ts";
import type { ColumnField, ImportOptions } from "../../../shared/exchange.ts";
import { headline } from "../../../shared/text.ts";
import { wordOf } from "../incoming.ts";
import { fieldsOf } from "./csv-words.ts";

export type Table = {
  header: string[];
  fields: ColumnField[];
  /** `row` counts as a spreadsheet does. */
  rows: { row: number; cells: string[] }[];
};

const DELIMITERS = [",", ";", "\t", "|"];
const HEAD_ROWS = 30;
const HEAD_CHARS = 200_000;

const leniently = (delimiter: string) => ({
  delimiter,
  relax_column_count: true,
  relax_quotes: true,
  ltrim: delimiter !== "\t",
  record_delimiter: ["\r\n", "\n", "\r"],
});

// A spreadsheet runs a cell that starts like this as a formula, unless an apostrophe comes first.
const FORMULA = /^'*(?:\s*[-=+@－＝＋＠]|[\t\r])/;
const guarded = (cell: string) => (FORMULA.test(cell) ? `'${cell}` : cell);
const unguarded = (cell: string) => (cell.startsWith("'") && FORMULA.test(cell) ? cell.slice(1) : cell);

export const quoted = (text: string) => `"${text.replaceAll('"', '""')}"`;

/** With the byte order mark, without which Excel misreads UTF-8. */
export const writeTable = (rows: string[][]) =>
  `\ufeff${rows.map((cells) => `${cells.map((cell) => quoted(guarded(cell))).join(",")}\r\n`).join("")}`;

const isBlank = (cells: string[]) => cells.every((cell) => cell.trim() === "");

/** The row and delimiter that name the most fields, a title among them. Rows above it are the sheet's heading. */
function findHeader(text: string, chosen: Map<string, ColumnField>) {
  const stated = /^"?sep=(.)/i.exec(text)?.[1];
  const candidates = (stated ? [stated] : DELIMITERS).flatMap((delimiter) => {
    const options = { ...leniently(delimiter), to: HEAD_ROWS, skip_records_with_error: true };
    return parse(text.slice(0, HEAD_CHARS), options).map((cells, at) => {
      const fields = fieldsOf(cells, chosen);
      const known = new Set(fields.filter((field) => field !== "extra"));
      return {
        delimiter,
        at,
        cells,
        fields,
        score: known.has("title") ? known.size + Number(cells.length > 1) : 0,
      };
    });
  });
  const [best] = candidates.toSorted((a, b) => b.score - a.score || a.at - b.at);
  return {
    best: best?.score ? best : undefined,
    first: candidates.find(({ cells }) => !isBlank(cells))?.cells,
  };
}

export function readTable(text: string, name: string, { columns = [] }: ImportOptions): Table {
  const chosen = new Map(columns.map((column) => [wordOf(column.name), column.field]));
  const { best, first } = findHeader(text, chosen);
  if (!first) throw new MusterError("invalid", `${name} is empty.`);
  if (!best) {
    throw new MusterError(
      "invalid",
      `${name} has no column of titles: it starts with "${headline(first.join(", "), 80)}". Head that column Title, Summary or Name.`,
    );
  }
  const words = best.cells.map(wordOf);
  const absent = columns.find((column) => !words.includes(wordOf(column.name)));
  if (absent) throw new MusterError("invalid", `${name} has no column "${headline(absent.name, 60)}".`);

  let records: string[][];
  try {
    records = parse(text, leniently(best.delimiter));
  } catch (cause) {
    throw new MusterError("invalid", `${name} is not valid CSV. ${messageOf(cause)}.`, { cause });
  }
  const isHeaderAgain = (cells: string[]) =>
    best.cells.length > 1 && best.cells.every((cell, at) => cell === cells[at]);
  const rows = records.flatMap((cells, at) => {
    if (at <= best.at || isBlank(cells) || isHeaderAgain(cells)) return [];
    if (!isBlank(cells.slice(best.cells.length))) {
      throw new MusterError(
        "invalid",
        `Row ${at + 1} of ${name} has ${cells.length} cells, but the header has ${best.cells.length}. Put quotes around text that holds ${JSON.stringify(best.delimiter)}.`,
      );
    }
    return { row: at + 1, cells: cells.map(unguarded) };
  });
  return { header: best.cells.map((cell) => unguarded(cell).trim()), fields: best.fields, rows };
}

/** Names in one cell, such as labels. One that holds a separator is in quotes. */
export const joinNames = (names: string[]) =>
  names.map((name) => (/[",;\n]/.test(name) ? quoted(name) : name)).join(", ");

export const namesIn = (cell: string) =>
  [...cell.matchAll(/[^\S\n]*"((?:[^"]|"")*)"\s*(?=[,;\n]|$)|[^,;\n]+/g)]
    .map(([plain, inQuotes]) => (inQuotes?.replaceAll('""', '"') ?? plain).trim())
    .filter(Boolean);

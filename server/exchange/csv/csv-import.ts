import { MusterError } from "../../../shared/error.ts";
import type { ColumnField, DateOrder, ImportOptions } from "../../../shared/exchange.ts";
import { isIssueAddress } from "../../../shared/forge.ts";
import { withLineFeeds } from "../../../shared/text.ts";
import type { Db } from "../../store/database.ts";
import { derivedId } from "../../store/digest.ts";
import { dateOrderOf, readDate } from "../dates.ts";
import { asId, createIncoming, type Incoming, listIn, shortName, wordOf } from "../incoming.ts";
import type { Item } from "../items.ts";
import { itemsOf } from "../queries.ts";
import { bareKey, identify, type Row, rowFinder, rowsOf } from "./csv-rows.ts";
import { namesIn, type Table } from "./csv-table.ts";
import { answerNamed, type CsvSource, priorityNamed, sourceOf, statusNamed } from "./csv-words.ts";

type Sheet = {
  db: Db;
  inRecord: Map<string, Item["ticket"]>;
  table: Table;
  source: CsvSource;
  incoming: Incoming;
  order: DateOrder | undefined;
};
type Extra = Record<string, string>;

// Jira writes a comment as "date;author;text".
const JIRA_COMMENT = /^([^;\n]{6,40});([^;\n]*);(.*)$/s;
// The last row of a sheet, or of a table that was copied from a chat.
const FOOTER = /^(?:(?:grand |sub)?totals?:?|sum:?|```)$/i;
// These are read, and kept as well: the key to find the row by, and a parent that is no epic.
const KEPT_AS_EXTRA: ColumnField[] = ["extra", "key", "number", "parent"];

const isEpic = (row: Row) => wordOf(row.named("issuetype", "worktype", "type") ?? "") === "epic";
const isSubtask = (row: Row) => wordOf(row.named("issuetype", "worktype") ?? "") === "subtask";

function extraOf({ table, source }: Sheet, row: Row, kept = KEPT_AS_EXTRA) {
  const extra = new Map<string, string>();
  for (const [at, field] of table.fields.entries()) {
    const cell = withLineFeeds(row.cells[at] ?? "").trim();
    if (!cell || !kept.includes(field) || (field === "key" && source === "Muster CSV")) continue;
    const name = shortName(table.header[at] || `Column ${at + 1}`);
    extra.set(name, extra.has(name) ? `${extra.get(name)}\n${cell}` : cell);
  }
  return Object.fromEntries(extra);
}

/** Reads one cell. What `read` cannot make out goes to `extra`, and to the report. */
function cellReader({ table, incoming }: Sheet, row: Row, extra: Extra) {
  return <Value, Blank>(field: ColumnField, read: (text: string) => Value | undefined, blank: Blank) => {
    const at = table.fields.indexOf(field);
    if (at < 0) return undefined;
    const text = row.one(field);
    const value = text === undefined ? blank : read(text);
    if (value !== undefined || text === undefined) return value;
    const column = shortName(table.header[at] || field);
    incoming.notes.add(`A value of "${column}" is not understood, and is kept as an extra field`, text);
    extra[column] = text;
    return undefined;
  };
}

function statusOf(row: Row, text: string, extra: Extra) {
  const category = statusNamed(row.named("statuscategory") ?? "");
  if (category && !statusNamed(text)) extra.Status = text;
  const status = statusNamed(text) ?? category;
  return status === "done" && statusNamed(row.named("resolution") ?? "") === "discarded"
    ? "discarded"
    : status;
}

function ownFields(sheet: Sheet, row: Row): Partial<Item["ticket"]> {
  const extra = extraOf(sheet, row);
  const cell = cellReader(sheet, row, extra);
  const list = (field: ColumnField, split: (text: string) => string[]) =>
    sheet.table.fields.includes(field) ? row.all(field).flatMap(split) : undefined;
  const labels = list("labels", namesIn);
  const supervised = cell("supervised", answerNamed, "no");
  return {
    id: row.id,
    title: row.one("title"),
    description: row.text("description"),
    status: cell("status", (text) => statusOf(row, text, extra), undefined),
    priority: cell("priority", priorityNamed, "normal" as const),
    labels: labels && [...new Set(labels.map(shortName))],
    assignee: cell("assignee", shortName, null),
    dueDate: cell("due", (text) => readDate(text, sheet.order)?.day, null),
    issue: cell("issue", (text) => (isIssueAddress(text) ? text : undefined), null),
    createdAt: cell("created", (text) => readDate(text, sheet.order)?.at, undefined),
    criteria: list("criteria", listIn),
    paths: list("paths", namesIn),
    supervised: supervised && supervised === "yes",
    extra: Object.keys(extra).length > 0 ? extra : undefined,
  };
}

/** Gives the id for the name of a row's epic or goal: that of one with this title, or of a new one. */
function namedItems({ db, inRecord, incoming }: Sheet, kind: "epic" | "goal", inFile: Row[] = []) {
  const items = new Map(itemsOf(db, kind).map((item) => [item.id, item]));
  const ids = new Map([
    ...[...items.values()].flatMap(({ id, title, deletedAt }) =>
      deletedAt === null ? [[title, id] as const] : [],
    ),
    ...inFile.map((row) => [row.one("title"), row.id] as const),
  ]);
  return (row: Row) => {
    const title = shortName(row.one(kind) ?? "");
    if (!title) return null;
    // Two may have the same title.
    const present = items.get(inRecord.get(row.id)?.[kind] ?? "");
    if (present?.title === title) return present.id;
    const id = ids.get(title) ?? derivedId(kind, title);
    if (!ids.has(title) && !items.has(id)) incoming.add(kind, { id, title });
    ids.set(title, id);
    return id;
  };
}

/** For each row, the ids that it waits for. */
function linksOf(
  { inRecord, source, incoming }: Sheet,
  rows: Row[],
  find: (name: string) => Row | undefined,
) {
  const waits = new Map(rows.map(({ id }) => [id, new Set<string>()]));
  function idsIn(cell: string) {
    // A title may hold commas.
    const isOneName = [find(cell)?.one("title"), find(cell)?.one("key")].includes(cell);
    return (isOneName ? [cell] : namesIn(cell)).flatMap((name) => {
      const earlier = [asId(name), derivedId(source, bareKey(name))].find((id) => id && inRecord.has(id));
      const id = find(name)?.id ?? earlier;
      if (!id)
        incoming.notes.add(
          "A link names a ticket that is in neither the file nor the record, and was left out",
          name,
        );
      return id ?? [];
    });
  }
  for (const row of rows) {
    for (const id of row.all("depends-on").flatMap(idsIn)) waits.get(row.id)?.add(id);
    for (const id of row.all("blocks").flatMap(idsIn)) {
      if (!waits.get(id)?.add(row.id))
        incoming.notes.add(
          "A row blocks a ticket outside the file; that link was left out",
          row.one("title"),
        );
    }
  }
  return waits;
}

function addComments({ source, incoming, order }: Sheet, row: Row) {
  for (const cell of new Set(row.all("comment"))) {
    const [, date = "", author, text] = (source === "Jira" && JIRA_COMMENT.exec(cell)) || [];
    const createdAt = readDate(date, order)?.at;
    incoming.add("comment", {
      id: derivedId("comment", row.id, cell),
      ticket: row.id,
      text: (createdAt !== undefined && text) || cell,
      createdAt,
      author:
        createdAt !== undefined && author ? { kind: "import", id: `${author} in ${source}` } : undefined,
    });
  }
}

function addRows(sheet: Sheet, rows: Row[]) {
  const { table, incoming } = sheet;
  const has = (...fields: ColumnField[]) => fields.some((field) => table.fields.includes(field));
  const find = rowFinder(rows);
  const epicRows = rows.filter(isEpic);
  const epicIds = new Set(epicRows.map(({ id }) => id));
  const [epicNamed, goalNamed] = [namedItems(sheet, "epic", epicRows), namedItems(sheet, "goal")];
  const waits = linksOf(sheet, rows, find);

  /** A sub-task is in its parent's epic. The depth is bounded, since a file's parents may form a ring. */
  function epicOf(row: Row, depth = 0): string | null {
    const parent = row.all("parent").map(find).find(Boolean);
    if (parent && epicIds.has(parent.id)) return parent.id;
    const inherited = parent && depth < 5 ? epicOf(parent, depth + 1) : null;
    const namesParent = isSubtask(row) || (parent && parent.one("title") === row.one("epic"));
    return (namesParent ? null : epicNamed(row)) ?? inherited;
  }

  for (const row of rows) {
    const targets = [...(waits.get(row.id) ?? [])];
    const withEpics = targets.filter((id) => epicIds.has(row.id) || epicIds.has(id));
    for (const target of withEpics) incoming.epicDependencies.push({ source: row.id, target });
    if (epicIds.has(row.id)) {
      const rest = table.fields.filter(
        (field) => !["title", "description", "depends-on", "blocks"].includes(field),
      );
      incoming.add("epic", {
        id: row.id,
        title: row.one("title"),
        description: row.text("description"),
        extra: extraOf(sheet, row, rest),
      });
      continue;
    }
    incoming.add("ticket", {
      ...ownFields(sheet, row),
      epic: has("epic", "parent") ? epicOf(row) : undefined,
      goal: has("goal") ? goalNamed(row) : undefined,
      dependsOn: has("depends-on", "blocks") ? targets.filter((id) => !epicIds.has(id)) : undefined,
    });
    addComments(sheet, row);
  }
}

function ticketRows(table: Table, source: CsvSource, { notes }: Incoming) {
  const rows = rowsOf(table, source).filter((row) => {
    const title = row.one("title");
    if (title && (!FOOTER.test(title) || row.one("status"))) return true;
    const shown = `row ${row.row}: ${row.cells.filter(Boolean).join(", ")}`;
    notes.add("A row has no title or is a total, and was left out", shown);
    return false;
  });
  if (rows.length > 0 || table.rows.length === 0) return rows;
  const column = table.header[table.fields.indexOf("title")];
  throw new MusterError("invalid", `No row has a title in the column "${column}".`);
}

/** The record is read for the ids of what earlier imports and people have made. */
export function readTickets(db: Db, table: Table, options: ImportOptions) {
  const source = sourceOf(table.header);
  const incoming = createIncoming(source);
  const titled = ticketRows(table, source, incoming);
  const dates = titled.flatMap((row) =>
    [...row.all("due"), ...row.all("created")].map((text) => ({ text, row: row.row })),
  );
  const inRecord = new Map(itemsOf(db, "ticket").map((ticket) => [ticket.id, ticket]));
  const sheet = { db, inRecord, table, source, incoming, order: options.dates ?? dateOrderOf(dates) };
  addRows(sheet, identify(db, titled, source, incoming.notes));

  const listed = new Set<string>();
  for (const [at, name] of table.header.entries()) {
    if (listed.has(name) || !table.rows.some(({ cells }) => cells[at]?.trim())) continue;
    listed.add(name);
    incoming.columns.push({ name, field: table.fields[at] ?? "extra" });
  }
  return incoming;
}

import * as v from "valibot";
import { isObject } from "../../shared/collections.ts";
import { MusterError, messageOf, parse } from "../../shared/error.ts";
import type { RecordEntity } from "../../shared/history.ts";
import type { Fields } from "../../shared/record.ts";
import { KIND_NAMES } from "../../shared/record.ts";
import type { Db } from "../store/database.ts";
import { createIncoming, OWN_EXPORT } from "./incoming.ts";
import { Change, FIELDS, Id, KINDS } from "./items.ts";
import { changesReader, epicDependenciesOf, itemsOf } from "./queries.ts";

const FORMAT = "muster-record";
const VERSION = 1;

const listName = (kind: RecordEntity) => `${kind}s`;

const indented = (open: string, lines: string[], close: string, indent: string) =>
  lines.length === 0
    ? open + close
    : `${open}\n${indent}  ${lines.join(`,\n${indent}  `)}\n${indent}${close}`;

const onePerLine = (values: unknown[], indent: string) =>
  indented(
    "[",
    values.map((value) => JSON.stringify(value)),
    "]",
    indent,
  );

/** One line for each field and each change, items in the order of their ids, and nothing that varies between exports. */
export function writeJson(db: Db) {
  const changesOf = changesReader(db);
  function itemText(kind: RecordEntity, item: Fields & { id: string }) {
    const fields = Object.keys(FIELDS[kind]).map((name) => `"${name}": ${JSON.stringify(item[name])}`);
    return indented(
      "{",
      [...fields, `"history": ${onePerLine(changesOf(kind, item.id), "      ")}`],
      "}",
      "    ",
    );
  }
  const lists = KINDS.map((kind) => {
    const items = itemsOf(db, kind).map((item) => itemText(kind, item));
    return `"${listName(kind)}": ${indented("[", items, "]", "  ")}`;
  });
  const head = [`"format": "${FORMAT}"`, `"version": ${VERSION}`];
  const tail = `"epicDependencies": ${onePerLine(epicDependenciesOf(db), "  ")}`;
  return `${indented("{", [...head, ...lists, tail], "}", "")}\n`;
}

const List = v.optional(v.array(v.custom<Fields>(isObject, "it is not an object")), []);
const Lists = v.strictObject(Object.fromEntries(KINDS.map((kind) => [listName(kind), List])));
const Head = v.looseObject({
  version: v.literal(VERSION),
  epicDependencies: v.optional(v.array(v.strictObject({ source: Id, target: Id })), []),
});
const History = v.optional(v.array(Change));

function parseExport(text: string, name: string) {
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch (cause) {
    const why = /^<{7} /m.test(text)
      ? "it has git's conflict marks. Import each side's file instead"
      : messageOf(cause).replace(/\s+/g, " ");
    throw new MusterError("invalid", `${name} is not JSON: ${why}.`, { cause });
  }
  if (!isObject(json) || json.format !== FORMAT) {
    throw new MusterError(
      "invalid",
      `${name} is JSON, but not from "muster export": it lacks "format": "${FORMAT}".`,
    );
  }
  if (typeof json.version === "number" && json.version > VERSION) {
    throw new MusterError(
      "refused",
      `${name} is from a newer Muster (version ${json.version}; this one reads up to ${VERSION}). Update Muster.`,
    );
  }
  const { format: _format, version: _version, epicDependencies, ...lists } = parse(Head, json, name);
  return { epicDependencies, lists: parse(Lists, lists, name) };
}

export function readJson(text: string, name: string) {
  const { lists, epicDependencies } = parseExport(text, name);
  const incoming = createIncoming(OWN_EXPORT);
  for (const kind of KINDS) {
    for (const [index, { history, ...fields }] of (lists[listName(kind)] ?? []).entries()) {
      const where = `${KIND_NAMES[kind]} ${index + 1} of ${name}`;
      incoming.addUnchecked(kind, fields, `The ${where}`, parse(History, history, `The history of ${where}`));
    }
  }
  for (const dependency of epicDependencies) incoming.epicDependencies.push(dependency);
  return incoming;
}

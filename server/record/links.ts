import { getTableColumns, getTableName, type SQL, sql } from "drizzle-orm";
import type { RecordEntity } from "../../shared/history.ts";
import { type Fields, KINDS, type Kind } from "../../shared/record.ts";
import type { Db } from "../store/database.ts";
import { TABLES } from "../store/history.ts";
import { resolveId } from "../store/ids.ts";

// Deleting an item changes no other row. Reads leave out the links to it, so restoring it brings them back.

/** `owns` marks the ticket that an item is hidden with. */
type Link = { to: Kind; many?: true; owns?: true };

const ITS_TICKET = { ticket: { to: "ticket", owns: true } } as const;
const REQUIREMENTS = { requirements: { to: "requirement", many: true } } as const;

const LINKS: Record<RecordEntity, Record<string, Link>> = {
  ticket: { epic: { to: "epic" }, goal: { to: "goal" } },
  goal: { parent: { to: "goal" }, ...REQUIREMENTS },
  epic: {},
  requirement: {},
  testCase: { ...ITS_TICKET, ...REQUIREMENTS },
  decision: { ticket: { to: "ticket" }, requirement: { to: "requirement" } },
  comment: ITS_TICKET,
  proposal: ITS_TICKET,
};

const nameOf = (kind: RecordEntity) => getTableName(TABLES[kind]);
export const linksOf = (kind: RecordEntity) => Object.entries(LINKS[kind]);

const deletedAtOf = (kind: Kind, id: string) =>
  `(select deleted_at from ${nameOf(kind)} linked where linked.id = ${id})`;

const HIDDEN_WITH: Partial<Record<RecordEntity, string[]>> = {
  testCase: [deletedAtOf("ticket", "test_cases.ticket")],
  comment: [deletedAtOf("ticket", "comments.ticket")],
  decision: [deletedAtOf("ticket", "decisions.ticket and decisions.scope = 'ticket'")],
  proposal: [
    deletedAtOf("ticket", "proposals.ticket"),
    ...KINDS.map((kind) => deletedAtOf(kind, "proposals.item")),
  ],
};

/** When a row was deleted, by itself or with what it belongs to. */
export const hiddenAt = (kind: RecordEntity) =>
  sql.raw(
    `coalesce(${[`${nameOf(kind)}.deleted_at`, ...(HIDDEN_WITH[kind] ?? ["null"])].join(", ")})`,
  ) as SQL<number | null>;

export const parseList = (list: string): string[] => JSON.parse(list);

function visibleLink(column: string, { to, many }: Link) {
  if (!many) return sql.raw(`iif(${deletedAtOf(to, column)} is null, ${column}, null)`);
  const kept = `${deletedAtOf(to, "value")} is null`;
  return sql
    .raw(`(select json_group_array(value) from json_each(${column}) where ${kept})`)
    .mapWith(parseList);
}

/** A table's columns, without the links to what is deleted. */
export function visibleColumns<K extends RecordEntity>(kind: K) {
  const links = linksOf(kind)
    .filter(([, { owns }]) => !owns)
    .map(([field, link]) => [field, visibleLink(`${nameOf(kind)}.${field}`, link)]);
  const columns = getTableColumns<(typeof TABLES)[K]>(TABLES[kind]);
  return { ...columns, ...Object.fromEntries(links), deletedAt: hiddenAt(kind) } as typeof columns;
}

/** Turns the prefixes and keys that name other items into ids. */
export function withLinksResolved<F extends Fields>(db: Db, kind: Kind, fields: F): F {
  const resolved = linksOf(kind).flatMap(([field, { to }]) => {
    const value = fields[field];
    if (typeof value === "string") return [[field, resolveId(db, to, value)]];
    return Array.isArray(value) ? [[field, [...new Set(value.map((name) => resolveId(db, to, name)))]]] : [];
  });
  return { ...fields, ...Object.fromEntries(resolved) };
}

/** An edit of a list of links keeps those that its author could not see. */
export function withHiddenLinks(kind: Kind, change: Fields, stored: Fields, visible: Fields) {
  const merged = linksOf(kind).flatMap(([field]) => {
    const [wanted, all, seen] = [change[field], stored[field], visible[field]];
    if (!Array.isArray(wanted) || !Array.isArray(all) || !Array.isArray(seen)) return [];
    return [[field, [...wanted, ...all.filter((id) => !seen.includes(id))]]];
  });
  return { ...change, ...Object.fromEntries(merged) };
}

/** The rows of a kind that read differently once these items are deleted or restored. */
export function idsLinkingTo(db: Db, kind: RecordEntity, targets: string[]) {
  if (targets.length === 0) return [];
  const list = sql`(select value from json_each(${JSON.stringify(targets)}))`;
  const table = nameOf(kind);
  const tests = linksOf(kind).map(([field, { many }]) =>
    many
      ? sql`exists (select 1 from json_each(${sql.raw(`${table}.${field}`)}) where value in ${list})`
      : sql`${sql.raw(field)} in ${list}`,
  );
  if (kind === "ticket") tests.push(sql`id in (select ticket from dependencies where depends_on in ${list})`);
  if (kind === "proposal") tests.push(sql`item in ${list}`);
  if (tests.length === 0) return [];
  return db
    .values<[string]>(sql`select id from ${sql.raw(table)} where ${sql.join(tests, sql` or `)}`)
    .flat();
}

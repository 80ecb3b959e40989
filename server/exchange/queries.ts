import { and, eq, sql } from "drizzle-orm";
import type { RecordEntity } from "../../shared/history.ts";
import type { Db } from "../store/database.ts";
import { TABLES } from "../store/history.ts";
import { dependencies, epicDependencies, history } from "../store/tables/project-tables.ts";
import type { Change, Item } from "./items.ts";

/** Every item of one kind, deleted ones too, in the order of their ids. */
export function itemsOf<Kind extends RecordEntity>(db: Db, kind: Kind): Item[Kind][] {
  const table = TABLES[kind as RecordEntity];
  const rows = db.select().from(table).orderBy(table.id).all();
  if (kind !== "ticket") return rows as Item[Kind][];
  const dependsOn = new Map<string, string[]>(rows.map(({ id }) => [id, []]));
  for (const row of db
    .select()
    .from(dependencies)
    .orderBy(dependencies.ticket, dependencies.dependsOn)
    .all()) {
    dependsOn.get(row.ticket)?.push(row.dependsOn);
  }
  return rows.map((row) => Object.assign(row, { dependsOn: dependsOn.get(row.id) })) as Item[Kind][];
}

export const liveItemsOf = <Kind extends RecordEntity>(db: Db, kind: Kind) =>
  itemsOf(db, kind).filter(({ deletedAt }) => deletedAt === null);

export const epicDependenciesOf = (db: Db) =>
  db.select().from(epicDependencies).orderBy(epicDependencies.source, epicDependencies.target).all();

/** Gives an item's changes, oldest first. */
export function changesReader(db: Db) {
  const { at, actorKind, actorId, before, after } = history;
  const query = db
    .select({ at, actorKind, actorId, before, after })
    .from(history)
    .where(and(eq(history.entityId, sql.placeholder("id")), eq(history.entity, sql.placeholder("kind"))))
    .orderBy(history.at, history.seq)
    .prepare();
  return (kind: RecordEntity, id: string): Change[] => query.all({ kind, id });
}

/** As the board has them: by column, then from the top. */
export function inBoardOrder<Card extends Item["ticket"]>(tickets: Card[], statuses: readonly string[]) {
  const byRank = tickets.toSorted((a, b) => (a.rank < b.rank ? -1 : Number(a.rank > b.rank)));
  return statuses.flatMap((status) => byRank.filter((ticket) => ticket.status === status));
}

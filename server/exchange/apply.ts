import { and, eq, getTableColumns, getTableName } from "drizzle-orm";
import { toSnakeCase } from "drizzle-orm/casing";
import type { SQLiteTable } from "drizzle-orm/sqlite-core";
import type { Fields } from "../../shared/record.ts";
import { insertAll } from "../store/bulk.ts";
import type { Db } from "../store/database.ts";
import { TABLES } from "../store/history.ts";
import { among } from "../store/ids.ts";
import { dependencies, epicDependencies, history } from "../store/tables/project-tables.ts";
import { KINDS } from "./items.ts";
import { idsIn } from "./links.ts";
import type { Plan } from "./plan.ts";

/** Past the query builder, which would hold the write lock several times as long. */
function insert(db: Db, table: SQLiteTable, rows: Fields[]) {
  const columns = Object.entries(getTableColumns(table));
  function* encoded() {
    for (const row of rows) {
      yield columns.map(([name, column]) => {
        const value = row[name] ?? column.default ?? null;
        return value === null ? null : column.mapToDriverValue(value);
      });
    }
  }
  insertAll(
    db.$client,
    getTableName(table),
    columns.map(([name]) => toSnakeCase(name)),
    encoded(),
  );
}

export function applyPlan(db: Db, plan: Plan) {
  const items = [...plan.merges, ...plan.conflicts];
  for (const kind of KINDS) {
    const table: SQLiteTable = TABLES[kind];
    const ofKind = items.filter((item) => item.kind === kind);
    for (const { id, mine, fields } of ofKind) {
      if (!mine || Object.keys(fields).every((field) => field === "dependsOn")) continue;
      db.update(table).set(fields).where(eq(TABLES[kind].id, id)).run();
    }
    insert(
      db,
      table,
      ofKind.filter(({ mine }) => !mine).map(({ fields }) => fields),
    );
  }
  insert(
    db,
    history,
    items.flatMap(({ kind, id, changes }) =>
      changes.map((change) => ({ ...change, entity: kind, entityId: id })),
    ),
  );

  const waiting = items.filter(({ fields }) => fields.dependsOn);
  db.delete(dependencies)
    .where(
      among(
        dependencies.ticket,
        waiting.flatMap(({ id, mine }) => (mine ? id : [])),
      ),
    )
    .run();
  insert(
    db,
    dependencies,
    waiting.flatMap(({ id, fields }) =>
      idsIn(fields.dependsOn).map((dependsOn) => ({ ticket: id, dependsOn })),
    ),
  );
  insert(db, epicDependencies, plan.epicDependencies.added);
  for (const { source, target } of plan.epicDependencies.dropped) {
    db.delete(epicDependencies)
      .where(and(eq(epicDependencies.source, source), eq(epicDependencies.target, target)))
      .run();
  }
}

import { and, eq, sql } from "drizzle-orm";
import { union } from "drizzle-orm/sqlite-core";
import type { EpicDependency } from "../../shared/record.ts";
import type { Db } from "../store/database.ts";
import type { Writer } from "../store/history.ts";
import { among, resolveAmong, resolveId } from "../store/ids.ts";
import { prepared } from "../store/prepared.ts";
import { dependencies, epicDependencies } from "../store/tables/project-tables.ts";
import { refuseAgents } from "./agent-limits.ts";
import { refuseCycle } from "./cycles.ts";

const awaitedBy = prepared((db) =>
  union(
    db
      .select({ id: dependencies.dependsOn })
      .from(dependencies)
      .where(eq(dependencies.ticket, sql.placeholder("id"))),
    db
      .select({ id: epicDependencies.target })
      .from(epicDependencies)
      .where(eq(epicDependencies.source, sql.placeholder("id"))),
  ),
);

/** The tickets and epics that this one waits for, deleted ones too. */
export const awaitedIds = (db: Db, id: string) =>
  awaitedBy(db)
    .all({ id })
    .map((row) => row.id);

const refuseToWaitInCycle = (db: Db, source: string, targets: string[]) =>
  refuseCycle(db, source, targets, (id) => awaitedIds(db, id), "Drop one of these dependencies.");

export const resolveDependencies = (db: Db, prefixes: string[]) =>
  [...new Set(prefixes.map((prefix) => resolveId(db, "ticket", prefix)))].sort();

/** Neither list holds a deleted ticket, so the dependencies on those stay. */
export function setDependencies({ db, note }: Writer, id: string, before: string[], after: string[]) {
  const had = new Set(before);
  const added = after.filter((other) => !had.delete(other));
  if (added.length + had.size === 0) return;
  refuseToWaitInCycle(db, id, added);
  db.delete(dependencies)
    .where(and(eq(dependencies.ticket, id), among(dependencies.dependsOn, [...had])))
    .run();
  for (const dependsOn of added) db.insert(dependencies).values({ ticket: id, dependsOn }).run();
  note("ticket", id, { dependsOn: before }, { dependsOn: after });
}

const isGone = (end: string) =>
  `exists (select 1 from tickets where id = ${end} and deleted_at is not null
    union all select 1 from epics where id = ${end} and deleted_at is not null)`;

export const listEpicDependencies = (db: Db): EpicDependency[] =>
  db
    .select()
    .from(epicDependencies)
    .where(sql.raw(`not ${isGone("source")} and not ${isGone("target")}`))
    .all();

export const dependencyEnd = (db: Db, prefix: string) => resolveAmong(db, ["ticket", "epic"], prefix);
type End = ReturnType<typeof dependencyEnd>;

/** Adds or drops a dependency that has an epic at either end. */
export function setEpicDependency(writer: Writer, source: End, target: End, holds: boolean): EpicDependency {
  const { db } = writer;
  const link = { source: source.id, target: target.id };
  if (holds) refuseToWaitInCycle(db, source.id, [target.id]);
  else refuseAgents(writer, "drops an epic's dependency");
  const it = and(eq(epicDependencies.source, source.id), eq(epicDependencies.target, target.id));
  const { changes } = holds
    ? db.insert(epicDependencies).values(link).onConflictDoNothing().run()
    : db.delete(epicDependencies).where(it).run();
  const [without, withIt] = [{ waitsFor: null }, { waitsFor: target.id }];
  if (changes > 0) writer.note(source.kind, source.id, holds ? without : withIt, holds ? withIt : without);
  return link;
}

import { and, desc, eq, sql } from "drizzle-orm";
import type { Work } from "../../../shared/work.ts";
import type { Project } from "../../agents/project.ts";
import { hasGathered } from "../../record/gathered.ts";
import { runs, verdicts } from "../../store/tables/project-tables.ts";

/** The latest run of each combo that has gathered this work's diff, newest first. */
export function reviewsOfWork({ store, id: driver }: Project, { key }: Work) {
  const rows = store.read((db) =>
    db
      .select({ id: runs.id, name: runs.name })
      .from(runs)
      .where(and(eq(runs.driver, driver), hasGathered(db, key)))
      .orderBy(desc(runs.startedAt))
      .all(),
  );
  return rows.filter(({ name }, at) => rows.findIndex((row) => row.name === name) === at).map(({ id }) => id);
}

/** The head that each run's latest verdict is on. It moves when Muster commits the files that were read. */
export function judgedHeads({ store, id: driver }: Project, { key }: Work): Record<string, string> {
  const judged = store.read((db) =>
    db
      .select({ head: verdicts.head, evidence: verdicts.evidence })
      .from(verdicts)
      .where(and(eq(verdicts.work, key), eq(verdicts.driver, driver), eq(verdicts.kind, "reviewer")))
      .orderBy(sql`rowid`)
      .all(),
  );
  return Object.fromEntries(judged.flatMap(({ head, evidence: { run } }) => (run ? [[run, head]] : [])));
}

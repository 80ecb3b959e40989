import { randomUUID } from "node:crypto";
import { desc, eq } from "drizzle-orm";
import type { Database } from "../store/database.ts";
import { projects, trustedFiles } from "../store/tables/home-tables.ts";

export type KnownProject = typeof projects.$inferSelect;

/** The last opened first. */
export const knownProjects = (homeDb: Database) =>
  homeDb.read((db) => db.select().from(projects).orderBy(desc(projects.openedAt)).all());

export const rememberProject = (homeDb: Database, path: string, openedAt: number) =>
  homeDb.write((db) =>
    db
      .insert(projects)
      .values({ id: randomUUID(), path, openedAt })
      .onConflictDoUpdate({ target: projects.path, set: { openedAt } })
      .returning()
      .get(),
  );

/** Trust is in a file's content, so it moves along. */
export const moveProject = (homeDb: Database, id: string, from: string, to: string) =>
  homeDb.write((db) => {
    db.update(projects).set({ path: to }).where(eq(projects.id, id)).run();
    db.delete(trustedFiles).where(eq(trustedFiles.project, to)).run();
    db.update(trustedFiles).set({ project: to }).where(eq(trustedFiles.project, from)).run();
  });

export const forgetProject = (homeDb: Database, id: string) =>
  homeDb.write((db) => db.delete(projects).where(eq(projects.id, id)).run());

import { and, eq } from "drizzle-orm";
import type { Project } from "../agents/project.ts";
import { sha256 } from "../store/digest.ts";
import { mergeAuthorizations as table } from "../store/tables/home-tables.ts";
import type { StoredRow, StoredWave } from "./queries.ts";

type Subject = { subject: string; hash: string };

/** It holds for this very plan, so that no write to the project's database can stretch it. */
export const wholeWave = ({ id, plan, base }: StoredWave): Subject => ({
  subject: id,
  hash: sha256(JSON.stringify([plan, base])),
});

export const oneRow = ({ id, passed }: StoredRow): Subject => ({ subject: id, hash: passed?.tree ?? "" });

const isOf = ({ id }: Project, subject: string) => and(eq(table.project, id), eq(table.subject, subject));

export const isAuthorized = (project: Project, { subject, hash }: Subject) =>
  project.homeDb.read((db) => db.select().from(table).where(isOf(project, subject)).get())?.hash === hash;

export const setAuthorized = (project: Project, subjects: Subject[], holds: boolean) =>
  project.homeDb.write(
    (db) => {
      for (const { subject, hash } of subjects) {
        db.delete(table).where(isOf(project, subject)).run();
        if (holds) db.insert(table).values({ project: project.id, subject, hash, at: Date.now() }).run();
      }
    },
    { durable: true },
  );

import { eq, sql } from "drizzle-orm";
import type { RequestQuestion } from "../../shared/request-question.ts";
import type { Db } from "../store/database.ts";
import { requestQuestions } from "../store/project-tables.ts";

export const questionsOf = (db: Db, request: string): RequestQuestion[] =>
  db.select().from(requestQuestions).where(eq(requestQuestions.request, request)).orderBy(sql`rowid`).all();

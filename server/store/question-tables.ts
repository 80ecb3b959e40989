import { index, integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { QuestionState, RequestQuestion } from "../../shared/request-question.ts";
import { ofRequest } from "./request-tables.ts";

export const requestQuestions = sqliteTable(
  "request_questions",
  {
    id: text().primaryKey(),
    request: ofRequest(),
    text: text().notNull(),
    state: text().$type<QuestionState>().notNull(),
    writer: text().$type<RequestQuestion["writer"]>().notNull(),
    at: integer().notNull(),
  },
  (table) => [index("request_questions_request").on(table.request)],
);

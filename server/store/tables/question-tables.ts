import { index, integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type {
  MessageState,
  QuestionState,
  RequestQuestion,
} from "../../../shared/request/request-question.ts";
import type { Failure } from "../../../shared/request/request-work.ts";
import { flag, json } from "./columns.ts";
import { ofRequest } from "./request-tables.ts";

export const requestMessages = sqliteTable(
  "request_messages",
  {
    id: text().primaryKey(),
    request: ofRequest(),
    /** The registration in which a person approved it. No other sends it. */
    driver: text().notNull(),
    state: text().$type<MessageState>().notNull(),
    /** Of the offer that was approved, so that a repeated approval is known as one. */
    code: text().notNull(),
    from: text(),
    to: text(),
    subject: text().notNull(),
    text: text().notNull(),
    messageId: text().notNull(),
    /** The ids of the thread's earlier mails. It replies to the last. */
    references: json<string[]>().notNull(),
    /** The id of the mail that answered it. */
    answeredBy: text(),
    attempt: integer().notNull(),
    /** Recorded before the mail server is given the text. From then on, only its answer says what happened. */
    isHandedOver: flag(),
    failure: json<Failure>(),
    at: integer().notNull(),
  },
  (table) => [
    index("request_messages_request").on(table.request),
    index("request_messages_state").on(table.state),
    index("request_messages_message_id").on(table.messageId),
  ],
);

export const requestQuestions = sqliteTable(
  "request_questions",
  {
    id: text().primaryKey(),
    request: ofRequest(),
    text: text().notNull(),
    /** The model's words, which are not proposed again once a person has dealt with them. */
    proposal: text(),
    state: text().$type<QuestionState | "replaced">().notNull(),
    writer: text().$type<RequestQuestion["writer"]>().notNull(),
    message: text().references(() => requestMessages.id),
    at: integer().notNull(),
  },
  (table) => [index("request_questions_request").on(table.request)],
);

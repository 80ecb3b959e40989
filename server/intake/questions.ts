import { randomUUID } from "node:crypto";
import type { RequestMessage, RequestQuestion } from "../../shared/request/request-question.ts";
import { counted, withoutControls } from "../../shared/text.ts";
import type { Db } from "../store/database.ts";
import type { Writer } from "../store/history.ts";
import { requestMessages, requestQuestions } from "../store/tables/project-tables.ts";
import { audit } from "./audit.ts";
import { rowsOfRequest, type StoredRequest } from "./queries.ts";

export type StoredMessage = typeof requestMessages.$inferSelect;

export const storedQuestions = rowsOfRequest(requestQuestions);
export const storedMessages = rowsOfRequest(requestMessages);

export const questionsOf = (db: Db, request: string): RequestQuestion[] =>
  storedQuestions(db, request).flatMap(({ id, text, state, writer, message, at }) =>
    state === "replaced" ? [] : [{ id, text, state, writer, message, at }],
  );

export const messagesOf = (db: Db, request: string): RequestMessage[] =>
  storedMessages(db, request).map(
    ({ id, state, from, to, subject, text, messageId, attempt, failure, at }) => ({
      id,
      state,
      from,
      to,
      subject,
      text,
      messageId,
      attempt,
      failure,
      at,
    }),
  );

/** Equal for two wordings that differ only in case, spacing and punctuation. */
export const gistOf = (text: string) =>
  text
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[\p{P}\s]+/gu, " ")
    .trim();

/** A new draft's questions replace the model's unsent ones. What a person has dealt with stays, and is not proposed again. */
export function proposeQuestions(writer: Writer, request: Pick<StoredRequest, "id">, texts: string[]) {
  const fresh = new Map(texts.map((text) => [gistOf(text), withoutControls(text).trim()]));
  fresh.delete("");
  for (const question of storedQuestions(writer.db, request.id)) {
    // A model that has read the answer and asks again still lacks the fact.
    if (question.state === "replaced" || (question.state === "answered" && question.writer === "model"))
      continue;
    const isProposedAgain = fresh.delete(gistOf(question.proposal ?? question.text));
    fresh.delete(gistOf(question.text));
    if (question.state === "proposed" && question.writer === "model" && !isProposedAgain)
      writer.update("requestQuestion", question, { state: "replaced" });
  }
  for (const text of fresh.values())
    writer.insert("requestQuestion", {
      id: randomUUID(),
      request: request.id,
      text,
      proposal: text,
      state: "proposed",
      writer: "model",
      at: writer.now,
    });
  if (fresh.size > 0)
    audit(writer, request.id, "questions-proposed", `Proposed ${counted(fresh.size, "question")}.`);
}

import { and, eq, or, sql } from "drizzle-orm";
import { MusterError } from "../../../shared/error.ts";
import type { Actor } from "../../../shared/history.ts";
import { isOut } from "../../../shared/request/request-question.ts";
import type { Arrival } from "../../../shared/request/request-source.ts";
import { counted, headline } from "../../../shared/text.ts";
import type { Project } from "../../agents/project.ts";
import type { Db } from "../../store/database.ts";
import { derivedId } from "../../store/digest.ts";
import type { Writer } from "../../store/history.ts";
import { among } from "../../store/ids.ts";
import { requestMessages, requests } from "../../store/tables/project-tables.ts";
import { audit } from "../audit.ts";
import { redraft } from "../draft/redraft.ts";
import { openRequest, partsOf, type StoredRequest } from "../queries.ts";
import { type StoredMessage, storedMessages } from "../questions.ts";
import { type Reading, readArrival } from "../source/read.ts";
import { moveMessage, unansweredIn } from "./messages.ts";

/**
 * The request whose message a mail replies to, while it can take an answer. A copied message went out under an id
 * that Muster never saw, so there a reply is known by the request's own thread.
 */
export function requestAskedBy(db: Db, repliesTo: string[]): StoredRequest | undefined {
  const isInThread = sql`${requests.origin} ->> 'messageId' in (select value from json_each(${JSON.stringify(repliesTo)}))`;
  return db
    .select({ request: requests })
    .from(requestMessages)
    .innerJoin(requests, eq(requests.id, requestMessages.request))
    .where(
      or(among(requestMessages.messageId, repliesTo), and(eq(requestMessages.state, "copied"), isInThread)),
    )
    .all()
    .map(({ request }) => request)
    .find(({ deletedAt, created, state }) => deletedAt === null && !created && state !== "creating_issue");
}

/** The same for an answer that is given twice. A typed "Yes" to a later message is another answer. */
function partId(request: StoredRequest, { fingerprint, mail }: Reading, messages: StoredMessage[]) {
  const round = mail.messageId ? null : messages.findLast(isOut)?.id;
  return derivedId(request.id, fingerprint, round);
}

/** A reply answers the messages that it names. Any other answer stands for all that are out. */
function markAnswered(writer: Writer, messages: StoredMessage[], { repliesTo, mail }: Reading) {
  const named = messages.filter(({ messageId }) => repliesTo.includes(messageId));
  const answered = messages.filter((message) =>
    named.length > 0 && message.state !== "copied" ? named.includes(message) : isOut(message),
  );
  return answered.flatMap((message) => {
    // Only a reply to it proves that it arrived, but any answer ends the trouble.
    if (message.state === "unknown")
      moveMessage(
        writer,
        message,
        named.includes(message) ? { state: "sent", failure: null } : { state: "unknown" },
      );
    const questions = unansweredIn(writer, message);
    if (questions.length > 0) writer.update("requestMessage", message, { answeredBy: mail.messageId });
    for (const question of questions) writer.update("requestQuestion", question, { state: "answered" });
    return questions;
  });
}

/** Adds the answer to the source, once, and has the request drafted again. */
export function joinAnswer(writer: Writer, request: StoredRequest, reading: Reading, driver?: string) {
  const { part, mail, fingerprint } = reading;
  const messages = storedMessages(writer.db, request.id);
  const id = partId(request, reading, messages);
  if (fingerprint === request.fingerprint || partsOf(writer.db, request.id).some((known) => known.id === id))
    return { isRepeat: true };
  if (messages.some(({ messageId }) => messageId === mail.messageId))
    throw new MusterError("invalid", "That is the mail with the questions. Give the reply to it.");
  writer.insert("requestPart", { ...part, id, request: request.id, kind: "answer", at: writer.now });
  const { length } = markAnswered(writer, messages, reading);
  const from = mail.from ? ` from ${headline(mail.from)}` : "";
  audit(
    writer,
    request.id,
    "answered",
    `Added an answer${from}${length > 0 ? ` to ${counted(length, "question")}` : ""}.`,
  );
  redraft(writer, request, { driver });
  return { isRepeat: false };
}

export async function addAnswer({ id, store }: Project, actor: Actor, prefix: string, arrival: Arrival) {
  const reading = await readArrival(arrival);
  return store.write(actor, (writer) => joinAnswer(writer, openRequest(writer.db, prefix), reading, id), {
    durable: true,
  });
}

import * as v from "valibot";
import { MusterError } from "../../../shared/error.ts";
import { Address } from "../../../shared/mail.ts";
import { isOpen, isOut, type MessageOffer } from "../../../shared/request/request-question.ts";
import { headline, oneLine } from "../../../shared/text.ts";
import type { Db } from "../../store/database.ts";
import { sha256 } from "../../store/digest.ts";
import type { StoredRequest } from "../queries.ts";
import { type StoredMessage, storedMessages, storedQuestions } from "../questions.ts";

const SUBJECT_CHARS = 200;
const CODE_CHARS = 12;
const MAX_REFERENCES = 20;

const asSubject = (text: string) => headline(oneLine(text), SUBJECT_CHARS);

function subjectFor({ origin, title }: StoredRequest) {
  const subject = asSubject(origin.subject ?? "");
  if (!subject) return `About your request: ${asSubject(title)}`;
  return /^re:/i.test(subject) ? subject : `Re: ${subject}`;
}

function textFor(questions: string[]) {
  const isOne = questions.length === 1;
  const lead = `Before work on your request can start, ${isOne ? "one thing is" : "a few things are"} still open:`;
  const list = questions.map((text, at) => (isOne ? text : `${at + 1}. ${text.replaceAll("\n", "\n   ")}`));
  return ["Hello,", lead, list.join("\n"), "Thank you."].join("\n\n");
}

/** An id as a header holds it. One that is not well formed is dropped, since a stranger wrote it. */
function headerId(id: string | null | undefined) {
  const bare = id?.trim().replace(/^<(.*)>$/, "$1") ?? "";
  return /^[!-;=?-~]{1,250}$/.test(bare) ? [`<${bare}>`] : [];
}

function threadOf({ origin }: StoredRequest, messages: StoredMessage[]) {
  const later = messages.flatMap(({ state, messageId, answeredBy }) => [
    state === "sent" ? messageId : null,
    answeredBy,
  ]);
  const ids = [...new Set([origin.messageId, ...later].flatMap(headerId))];
  return ids.length > MAX_REFERENCES ? ids.toSpliced(1, ids.length - MAX_REFERENCES) : ids;
}

function recipientFor({ origin }: StoredRequest, messages: StoredMessage[]) {
  const address = v.safeParse(
    Address,
    messages.findLast((sent) => isOut(sent) && sent.to)?.to ?? origin.address,
  );
  return address.success ? address.output : null;
}

type Parties = { from: string | null; to?: string };

/** All open questions as one message, with what sending it needs. */
export function compose(db: Db, request: StoredRequest, { from, to }: Parties) {
  const questions = storedQuestions(db, request.id).filter(isOpen);
  const messages = storedMessages(db, request.id);
  const shown = {
    from,
    to: to ?? recipientFor(request, messages),
    subject: subjectFor(request),
    text: textFor(questions.map(({ text }) => text)),
  };
  // With the count, the same words offered again after a withdrawal need a new approval.
  const code = sha256(JSON.stringify([request.id, messages.length, shown])).slice(0, CODE_CHARS);
  return { offer: { ...shown, code }, questions, references: threadOf(request, messages) };
}

export function offerFor(db: Db, request: StoredRequest, parties: Parties): MessageOffer {
  const { offer, questions } = compose(db, request, parties);
  if (questions.length === 0)
    throw new MusterError("refused", "This request has no open question. Write one first.");
  return offer;
}

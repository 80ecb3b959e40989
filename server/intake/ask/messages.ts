import { randomUUID } from "node:crypto";
import { domainToASCII } from "node:url";
import { MusterError } from "../../../shared/error.ts";
import type { Actor } from "../../../shared/history.ts";
import type {
  MessageApproval,
  MessageRuling,
  MessageState,
} from "../../../shared/request/request-question.ts";
import type { Failure } from "../../../shared/request/request-work.ts";
import { counted } from "../../../shared/text.ts";
import type { Project } from "../../agents/project.ts";
import type { Writer } from "../../store/history.ts";
import { oneWithPrefix } from "../../store/ids.ts";
import { audit } from "../audit.ts";
import { openRequest, storedRequest } from "../queries.ts";
import { type StoredMessage, storedMessages, storedQuestions } from "../questions.ts";
import { NO_ACCOUNT, usableAccount } from "./account.ts";
import { compose, offerFor } from "./offer.ts";

const DURABLE = { durable: true };

const senderIn = (home: string) => usableAccount(home)?.from ?? null;

export const offerMessage = ({ store, home }: Project, prefix: string, to?: string) =>
  store.read((db) => offerFor(db, openRequest(db, prefix), { from: senderIn(home), to }));

export const unansweredIn = (writer: Writer, { id, request }: StoredMessage) =>
  storedQuestions(writer.db, request).filter(({ message, state }) => message === id && state !== "answered");

const reasonOf = (state: MessageState | undefined, { message }: Failure) =>
  state === "failed" ? `A mail was not sent. ${message}` : message;

/** A failure is the request's reason while it lasts, and so shows afresh under Needs you. */
function showTrouble(writer: Writer, message: StoredMessage, { state, failure }: Partial<StoredMessage>) {
  const trouble = failure && reasonOf(state, failure);
  const request = storedRequest(writer.db, message.request, true);
  if (trouble && ["needs_clarification", "review_ready", "awaiting_approval"].includes(request.state))
    writer.update("request", request, { reason: trouble, since: writer.now });
  else if (message.failure && request.reason === reasonOf(message.state, message.failure))
    writer.update("request", request, { reason: null });
}

/** Its questions go with it. */
export function moveMessage(
  writer: Writer,
  message: StoredMessage,
  fields: Pick<StoredMessage, "state"> & Partial<StoredMessage>,
) {
  const { state } = fields;
  writer.update("requestMessage", message, fields);
  showTrouble(writer, message, fields);
  for (const question of unansweredIn(writer, message))
    writer.update(
      "requestQuestion",
      question,
      state === "withdrawn" ? { state: "proposed", message: null } : { state },
    );
}

/** Records the approval of one exact message. `watchMessages` sends it. */
export function approveMessage(project: Project, actor: Actor, prefix: string, approval: MessageApproval) {
  const { code, by, edits } = approval;
  const sender = senderIn(project.home);
  function approve(writer: Writer) {
    const request = openRequest(writer.db, prefix);
    const earlier = storedMessages(writer.db, request.id).find((message) => message.code === code);
    if (earlier) return requireRepeat(earlier, approval);
    const { offer, questions, references } = compose(writer.db, request, { from: sender, to: approval.to });
    if (offer.code !== code || questions.length === 0)
      throw new MusterError(
        "refused",
        `Nothing was ${by === "mail" ? "sent" : "recorded"}: the message has changed since it was shown. Look at it again.`,
      );
    const { to = offer.to, subject = offer.subject, text = offer.text } = edits ?? {};
    const from = by === "mail" ? sender : null;
    if (by === "mail" && !from)
      throw new MusterError("refused", `${NO_ACCOUNT} Or copy the message, and send it yourself.`);
    if (by === "mail" && !to)
      throw new MusterError("invalid", "This request names no address to reply to. Give the recipient.");
    const id = randomUUID();
    const state = by === "mail" ? "sending" : "copied";
    const messageId = `<${id}@${domainToASCII(from?.split("@")[1] ?? "") || "muster.invalid"}>`;
    writer.insert("requestMessage", {
      id,
      request: request.id,
      driver: project.id,
      code,
      from,
      to,
      subject,
      text,
      messageId,
      references,
      state,
      attempt: 1,
      isHandedOver: false,
      at: writer.now,
    });
    for (const question of questions) writer.update("requestQuestion", question, { state, message: id });
    const what = counted(questions.length, "question");
    if (by === "mail")
      audit(writer, request.id, "message-approved", `Approved a mail with ${what} to ${to}.`);
    else
      audit(writer, request.id, "message-copied", `Copied ${what} to send by hand${to ? ` to ${to}` : ""}.`);
    return id;
  }
  return project.store.write(actor, approve, DURABLE);
}

/** The same approval again does nothing. Another one of the same offer must not seem to have been carried out. */
function requireRepeat(earlier: StoredMessage, { by, to, edits }: MessageApproval) {
  const named = { to: to ?? earlier.to, subject: earlier.subject, text: earlier.text, ...edits };
  const isSame = named.to === earlier.to && named.subject === earlier.subject && named.text === earlier.text;
  if (isSame && (by === "mail") === (earlier.from !== null) && earlier.state !== "withdrawn")
    return earlier.id;
  throw new MusterError(
    "refused",
    "Nothing was sent: these questions were put in another message meanwhile. Look at the request again.",
  );
}

const POSSIBLE_IN: Record<MessageRuling["ruling"], MessageState[]> = {
  resend: ["failed", "unknown"],
  arrived: ["unknown"],
  withdraw: ["failed", "unknown", "copied"],
};

const STANDING: Record<MessageState, string> = {
  sending: "is being sent",
  sent: "has been sent",
  copied: "was copied to be sent by hand",
  failed: "was not sent",
  unknown: "may have been sent",
  withdrawn: "was taken back",
};

function resend(writer: Writer, project: Project, message: StoredMessage) {
  openRequest(writer.db, message.request);
  const sender = senderIn(project.home);
  if (!sender) throw new MusterError("refused", NO_ACCOUNT);
  if (sender !== message.from)
    throw new MusterError(
      "refused",
      `That message was approved as from ${message.from}, and the sender is now ${sender}. Take it back, and send it anew.`,
    );
  const attempt = message.attempt + 1;
  moveMessage(writer, message, {
    state: "sending",
    driver: project.id,
    attempt,
    isHandedOver: false,
    failure: null,
  });
  audit(writer, message.request, "message-approved", `Approved sending the mail to ${message.to} again.`);
}

export function ruleOnMessage(
  project: Project,
  actor: Actor,
  prefix: string,
  which: string,
  { ruling, attempt }: MessageRuling,
) {
  function rule(writer: Writer) {
    const { id: request } = storedRequest(writer.db, prefix);
    const message = oneWithPrefix(storedMessages(writer.db, request), which, "message");
    if (!POSSIBLE_IN[ruling].includes(message.state))
      throw new MusterError("refused", `Nothing was done: that message ${STANDING[message.state]}.`);
    if (unansweredIn(writer, message).length === 0)
      throw new MusterError("refused", "Nothing was done: that message has been answered.");
    if (attempt !== message.attempt)
      throw new MusterError(
        "refused",
        "Nothing was done: that message was tried again meanwhile. Look at how that ended.",
      );
    if (ruling === "resend") return resend(writer, project, message);
    if (ruling === "arrived") {
      moveMessage(writer, message, { state: "sent", failure: null });
      return audit(writer, request, "message-sent", `Confirmed that the mail reached ${message.to}.`);
    }
    moveMessage(writer, message, { state: "withdrawn" });
    audit(writer, request, "message-withdrawn", `Took back a message that ${STANDING[message.state]}.`);
  }
  return project.store.write(actor, rule, DURABLE);
}

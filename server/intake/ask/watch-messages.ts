import { eq } from "drizzle-orm";
import { MusterError, messageOf } from "../../../shared/error.ts";
import { MUSTER } from "../../../shared/history.ts";
import type { Project } from "../../agents/project.ts";
import type { Writer } from "../../store/history.ts";
import { present } from "../../store/ids.ts";
import { prepared } from "../../store/prepared.ts";
import { requestMessages } from "../../store/tables/project-tables.ts";
import { audit } from "../audit.ts";
import { watchEffects } from "../effects.ts";
import { storedRequest } from "../queries.ts";
import { type StoredMessage, storedMessages } from "../questions.ts";
import { NO_ACCOUNT, usableAccount } from "./account.ts";
import { moveMessage } from "./messages.ts";
import { deliver } from "./smtp.ts";
import { SmtpError } from "./smtp-error.ts";

// Long enough for a usual answer, so that a restart seldom leaves an outcome unknown.
const GRACE_MS = 3000;

const waiting = prepared((db) =>
  db.select().from(requestMessages).where(eq(requestMessages.state, "sending")),
);

function recordSent(writer: Writer, message: StoredMessage) {
  moveMessage(writer, message, { state: "sent" });
  audit(writer, message.request, "message-sent", `Sent the mail to ${message.to}.`);
}

function recordUnknown(writer: Writer, message: StoredMessage, why: string, response = "") {
  const text = `${why}, so the mail to ${message.to} may or may not have gone out.`;
  const failure = {
    at: writer.now,
    status: null,
    response,
    message: `${text} Find out before you send it again.`,
  };
  moveMessage(writer, message, { state: "unknown", failure });
  audit(writer, message.request, "message-unknown", text);
}

function recordFailure(writer: Writer, message: StoredMessage, error: unknown) {
  const { status, response } = error instanceof SmtpError ? error : { status: null, response: "" };
  if (message.isHandedOver && status === null)
    return recordUnknown(writer, message, "The mail server took the text and gave no answer", response);
  const failure = { at: writer.now, status, response, message: messageOf(error) };
  moveMessage(writer, message, { state: "failed", failure });
  audit(
    writer,
    message.request,
    "message-failed",
    `The mail to ${message.to} was not sent. ${failure.message}`,
  );
}

async function carryOut({ id, home, store }: Project, message: StoredMessage, signal: AbortSignal) {
  const record = (change: (writer: Writer, current: StoredMessage) => void) =>
    store.write(
      MUSTER,
      (writer) =>
        change(
          writer,
          present(storedMessages(writer.db, message.request).find(({ id }) => id === message.id)),
        ),
      { durable: true },
    );
  if (message.driver !== id)
    return record((writer, current) =>
      recordUnknown(writer, current, "It was approved in another copy of this project"),
    );
  if (message.isHandedOver)
    return record((writer, current) =>
      recordUnknown(writer, current, "Muster ended before the mail server answered"),
    );

  let discarded: MusterError | undefined;
  const beforeText = () =>
    record((writer, current) => {
      // After a stop, another watcher may have taken the message up.
      signal.throwIfAborted();
      if (storedRequest(writer.db, message.request, true).deletedAt !== null) {
        discarded = new MusterError("refused", "Its request was discarded first.");
        throw discarded;
      }
      writer.update("requestMessage", current, { isHandedOver: true });
    });
  try {
    const account = usableAccount(home);
    if (!account) throw new MusterError("refused", NO_ACCOUNT);
    await deliver(account, message, { beforeText, signal });
  } catch (error) {
    // After a stop, the next start reads from the row how far it came.
    if (!signal.aborted)
      await record((writer, current) => recordFailure(writer, current, discarded ?? error));
    return;
  }
  await record(recordSent);
}

/** Sends each approved message, at most once. Returns the way to stop. */
export const watchMessages = (project: Project, onError: (error: unknown) => void) =>
  watchEffects(
    project.store,
    {
      due: (db) => waiting(db).all(),
      carryOut: (message, stop) => carryOut(project, message, stop),
      graceMs: GRACE_MS,
    },
    onError,
  );

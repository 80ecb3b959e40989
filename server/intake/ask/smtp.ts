import { Readable } from "node:stream";
import type SMTPConnection from "nodemailer/lib/smtp-connection";
import type { MailAccount } from "../../../shared/mail.ts";
import { isLoopback } from "../../forge/addresses.ts";
import type { StoredMessage } from "../questions.ts";
import { smtpError } from "./smtp-error.ts";

const CONNECT_MS = 15_000;
// A server may scan a mail before it answers, and giving up then leaves the outcome unknown.
const SILENCE_MS = 120_000;
const TLS_FROM_THE_START = [465, 2465];

/** Nothing on loopback leaves the machine, and a local bridge has a certificate of its own making. */
export function routeTo({ host, port }: Pick<MailAccount, "host" | "port">): SMTPConnection.Options {
  const isRemote = !isLoopback(host);
  return {
    // Nodemailer would ask DNS where localhost is.
    host: host === "localhost" ? "127.0.0.1" : host.replace(/^\[|\]$/g, ""),
    port,
    secure: TLS_FROM_THE_START.includes(port),
    requireTLS: isRemote,
    tls: { rejectUnauthorized: isRemote },
  };
}

type Step = (start: (done: (error?: Error | null) => void) => void) => Promise<void>;
type Session = { route?: SMTPConnection.Options; signal?: AbortSignal };

/** Connects and logs in. Whatever fails is thrown as an `SmtpError`. */
async function inSession(
  account: MailAccount,
  { route = routeTo(account), signal }: Session,
  work?: (connection: SMTPConnection, step: Step) => Promise<void>,
) {
  const { default: Connection } = await import("nodemailer/lib/smtp-connection");
  const connection = new Connection({ ...route, connectionTimeout: CONNECT_MS, socketTimeout: SILENCE_MS });
  const broken = new Promise<never>((_resolve, reject) => {
    connection.on("error", reject).once("end", () => setImmediate(reject, new Error("Connection closed")));
  });
  const step: Step = (start) =>
    Promise.race([
      broken,
      new Promise<void>((resolve, reject) => start((error) => (error ? reject(error) : resolve()))),
    ]);
  const hangUp = () => connection.close();
  signal?.addEventListener("abort", hangUp);
  try {
    await step((done) => connection.connect(done));
    const { user, password: pass } = account;
    if (user) await step((done) => connection.login({ user, pass }, done));
    await work?.(connection, step);
    connection.quit();
  } catch (error) {
    throw smtpError(account, error);
  } finally {
    signal?.removeEventListener("abort", hangUp);
    hangUp();
  }
}

export const verifyAccount = (account: MailAccount, session: Session = {}) => inSession(account, session);

async function mimeOf({ from, to, subject, text, messageId, references }: StoredMessage) {
  const { default: Composer } = await import("nodemailer/lib/mail-composer");
  const mailbox = (address: string | null) => ({ name: "", address: address ?? "" });
  return new Composer({
    from: mailbox(from),
    to: mailbox(to),
    subject,
    text,
    messageId,
    references,
    inReplyTo: references.at(-1),
  }).compile();
}

/** `beforeText` runs once the server has accepted both addresses. Until it has returned, no mail can have gone out. */
export async function deliver(
  account: MailAccount,
  message: StoredMessage,
  { beforeText, signal }: { beforeText(): Promise<void>; signal: AbortSignal },
) {
  const mime = await mimeOf(message);
  const bytes = await mime.build();
  async function* text() {
    await beforeText();
    yield bytes;
  }
  await inSession(account, { signal }, (connection, step) =>
    step((done) => connection.send(mime.getEnvelope(), Readable.from(text()), done)),
  );
}

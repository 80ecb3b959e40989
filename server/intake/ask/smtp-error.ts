import type { NodemailerError } from "nodemailer/lib/errors";
import { MusterError } from "../../../shared/error.ts";
import type { MailAccount } from "../../../shared/mail.ts";
import { headline, withoutControls } from "../../../shared/text.ts";

const RESPONSE_CHARS = 2000;

/** `status` is the server's refusal, or null where there was none. It has no cause, which could hold the password. */
export class SmtpError extends MusterError {
  readonly status: number | null;
  readonly response: string;

  constructor(message: string, status: number | null, response: string) {
    super(status ? "refused" : "unavailable", message);
    this.status = status;
    this.response = response;
  }
}

/** A server may repeat what it was sent, and a login is sent in base64. */
function withoutPassword({ user, password }: MailAccount, text: string) {
  if (!password) return text;
  const encoded = [`\0${user}\0${password}`, password].map((plain) => Buffer.from(plain).toString("base64"));
  return [...encoded, password].reduce((rest, secret) => rest.replaceAll(secret, "[password]"), text);
}

function explain({ code, command, message }: NodemailerError, status: number | null) {
  if (code === "ETLS" || /certificate|ssl|tls/i.test(status ? "" : message))
    return ["gave no verified TLS connection", "Check the host and the port, which is usually 587 or 465."];
  if (!status) return ["did not answer", "Check the host, the port and the network."];
  if (status < 500) return ["refused for now", "Try again later."];
  if (code === "EAUTH" || status === 530) return ["refused the login", "Check the user and the password."];
  if (command === "MAIL FROM") return ["refused the sender", "Check the sender's address in Settings."];
  if (command === "RCPT TO")
    return ["refused the recipient", "Take the message back, and check the address."];
  return ["refused", "Ask whoever runs it, or copy the message and send it yourself."];
}

export function smtpError(account: MailAccount, thrown: unknown) {
  const error: NodemailerError = thrown instanceof Error ? thrown : new Error(String(thrown));
  const status = error.responseCode && error.responseCode >= 400 ? error.responseCode : null;
  const said = withoutPassword(account, withoutControls(error.response ?? error.message));
  const [what, next] = explain(error, status);
  const message = `${account.host}:${account.port} ${what} (${headline(said).replace(/\.$/, "")}). ${next}`;
  return new SmtpError(message, status, said.slice(0, RESPONSE_CHARS));
}

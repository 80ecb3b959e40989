import PostalMime, { type Address, type Attachment, addressParser, type Email } from "postal-mime";
import { MAX_TITLE_CHARS } from "../../../shared/limits.ts";
import { headline, oneLine, withLineFeeds, withWindowsMarks } from "../../../shared/text.ts";
import { sha256 } from "../../store/digest.ts";
import { htmlText } from "./html-text.ts";
import { evened, headerLines, joined, type Letter } from "./letter.ts";
import { quotedSpans } from "./quoted.ts";

// Deeper ones are listed as attachments.
const MAX_FORWARDS = 5;
const MAX_REFERENCES = 50;
const FORWARD = /^(fwd?|wg|tr|rv):/i;

const asLine = (text = "") => oneLine(withWindowsMarks(text));
const brief = (text?: string) => headline(asLine(text), MAX_TITLE_CHARS) || undefined;

const mailboxes = (addresses: Address[] = []) => addresses.flatMap((one) => one.group ?? [one]);

const shown = (addresses?: Address[]) =>
  asLine(
    mailboxes(addresses)
      .map(({ name, address }) => (name && address ? `${name} <${address}>` : address || name))
      .join(", "),
  );

const addressIn = (addresses?: Address[]) =>
  brief(mailboxes(addresses).find(({ address }) => address?.includes("@"))?.address);

const idsIn = (header = "") => header.match(/<[^<>\s]+>/g) ?? [];

const bytesOf = ({ content }: Attachment) => Buffer.from(content as ArrayBuffer);

const isMail = ({ mimeType, filename }: Attachment) =>
  mimeType === "message/rfc822" || /\.eml$/i.test(filename ?? "");

/** Its identity leaves out the id, the date and the recipients, which differ when a person sends it again. */
function letterOf(mail: Partial<Email>, body: string, forwards: Letter[] = []): Letter {
  const { to, cc, replyTo, attachments = [] } = mail;
  const from = mail.from && [mail.from];
  const subject = asLine(mail.subject);
  const header = (name: string) => oneLine(mail.headers?.find(({ key }) => key === name)?.value);
  const inReplyTo = idsIn(mail.inReplyTo);
  return {
    ...joined([
      headerLines({
        From: shown(from),
        To: shown(to),
        Cc: shown(cc),
        Date: header("date"),
        Subject: subject,
      }),
      { text: body, quoted: quotedSpans(body, FORWARD.test(subject) ? "forward" : "mail") },
      ...forwards.flatMap((forward) => [{ text: "Forwarded message:", quoted: [] }, forward]),
    ]),
    mail: {
      from: brief(shown(from)),
      address: addressIn(replyTo) ?? addressIn(from),
      subject: brief(subject),
      messageId: brief(idsIn(mail.messageId)[0]),
    },
    attachments: [
      ...attachments.map(({ filename, mimeType }) => brief(filename ?? "") ?? `unnamed ${brief(mimeType)}`),
      ...forwards.flatMap((forward) => forward.attachments),
    ],
    repliesTo: [...new Set([...inReplyTo, ...idsIn(mail.references).reverse()])].slice(0, MAX_REFERENCES),
    isAutomatic:
      /^auto/i.test(header("auto-submitted")) || /^multipart\/report/i.test(header("content-type")),
    isEmpty: !subject && !body.trim() && forwards.every(({ isEmpty }) => isEmpty),
    identity: [
      evened(body),
      evened(subject),
      forwards.map(({ identity }) => identity),
      addressIn(from)?.toLowerCase() ?? shown(from),
      inReplyTo,
      // An attachment that is not encoded takes the line ends of the file around it.
      attachments.map((one) => sha256(withLineFeeds(bytesOf(one).toString("latin1")))),
    ],
  };
}

/** For a message whose sender and subject came beside its text. */
export const asMail = (text: string, from = "", subject?: string) =>
  letterOf({ from: addressParser(from)[0], subject }, text);

/** A mail that was cut or pasted badly can lack the lines between its parts, and would be read as its subject alone. */
function refuseUndivided({ headers }: Email, raw: string) {
  const type = headers.find(({ key }) => key === "content-type")?.value ?? "";
  const boundary = /^multipart\/.*\bboundary\s*=\s*"?([^";]+)/is.exec(type)?.[1]?.trim();
  if (boundary && !raw.includes(`--${boundary}`)) throw new Error("the parts that it announces are missing");
}

function bodyOf({ text = "", html }: Email, raw: string) {
  // Where HTML has no plain twin, the parser makes one, and includes the hidden elements.
  const isPlain = !html || (text.trim() && /multipart\/alternative/i.test(raw));
  const body = withLineFeeds(isPlain ? text : htmlText(withLineFeeds(html)));
  // Exchange can end a body with a NUL.
  return withWindowsMarks(body).replaceAll("\0", "").replace(/^\n+/, "").trimEnd();
}

export async function readMail(bytes: Buffer, depth = 0): Promise<Letter> {
  const mail = await PostalMime.parse(bytes, { forceRfc822Attachments: true });
  const raw = bytes.toString("latin1");
  if (depth === 0) refuseUndivided(mail, raw);
  const isRead = (attachment: Attachment) => depth < MAX_FORWARDS && isMail(attachment);
  const forwards: Letter[] = [];
  for (const forward of mail.attachments.filter(isRead))
    forwards.push(await readMail(bytesOf(forward), depth + 1));
  const attachments = mail.attachments.filter((attachment) => !isRead(attachment));
  return letterOf({ ...mail, attachments }, bodyOf(mail, raw), forwards);
}

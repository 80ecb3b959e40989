import { isUtf8 } from "node:buffer";
import { stripVTControlCharacters } from "node:util";
import { MusterError, messageOf } from "../../../shared/error.ts";
import { MAX_TEXT_BYTES } from "../../../shared/limits.ts";
import { type Arrival, type SourcePart, tooLarge } from "../../../shared/request/request-source.ts";
import { headline } from "../../../shared/text.ts";
import { sha256 } from "../../store/digest.ts";
import { decode, utf16Of } from "./decode.ts";
import { evened, type Letter } from "./letter.ts";
import { mailStart } from "./mail-start.ts";
import { quotedSpans } from "./quoted.ts";

const TITLE_CHARS = 120;
const HEAD_CHARS = 4096;
const GREETING =
  /^(hi|hello|hey|dear|good (morning|afternoon|evening)|hallo|guten tag|liebe|lieber|bonjour|hola|ciao)(( [\p{L}.]+){0,3},|( \p{L}+)?[!:]?)\s*$/iu;

export type Reading = Pick<Letter, "mail" | "repliesTo" | "isAutomatic"> & {
  part: Pick<SourcePart, "name" | "text" | "quoted" | "attachments"> & { original: string | null };
  title: string;
  fingerprint: string;
};

/** What a sender says of its bytes, as in a Content-Type. */
export type Declared = { isMail?: boolean; charset?: string };

const loadMail = () => import("./mail.ts");

function bytesOf({ text, base64 }: Arrival) {
  if (text !== undefined && base64 === undefined) return Buffer.from(text);
  if (text !== undefined || base64 === undefined)
    throw new MusterError("invalid", 'Give the request as either "text" or "base64".');
  if (/[^\w\s+/=-]/.test(base64)) throw new MusterError("invalid", '"base64" is not valid Base64.');
  return Buffer.from(base64, "base64");
}

/** A mail that was pasted, or whose bytes are UTF-8, is Unicode whatever its headers say. Only its encoded parts are as they were. */
const relabelled = (mail: string) =>
  /^content-transfer-encoding: *(base64|quoted-printable)/im.test(mail) || !/[^\p{ASCII}\ufeff]/u.test(mail)
    ? mail
    : mail.replace(/^((?:content-type:[^\n]{0,200}|[ \t]+)charset=)"?[\w-]+"?/gim, "$1utf-8");

async function parseMail(bytes: Buffer, what: string) {
  // Old Macs ended lines with a carriage return alone.
  const lined = bytes.includes("\n") ? bytes : Buffer.from(bytes.map((byte) => (byte === 13 ? 10 : byte)));
  const letter = await (await loadMail()).readMail(lined).catch((cause) => {
    const message = `${what} cannot be read as a mail: ${messageOf(cause)}. Paste its text.`;
    throw new MusterError("invalid", message, { cause });
  });
  if (letter.text.includes("\ufffd") && !isUtf8(bytes))
    throw new MusterError("invalid", `${what} is not in the character set that it names. Paste its text.`);
  return letter;
}

async function letterIn(bytes: Buffer, arrival: Arrival, what: string, declared: Declared): Promise<Letter> {
  const { name = "", from, subject } = arrival;
  const unicode = utf16Of(bytes) ? decode(bytes, what) : isUtf8(bytes) ? bytes.toString() : undefined;
  const raw = unicode === undefined ? bytes : Buffer.from(relabelled(unicode));
  const start = mailStart(raw, declared.isMail || /\.eml$/i.test(name));
  if (start !== undefined && !from && !subject) return parseMail(raw.subarray(start), what);
  const text = decode(bytes, what, declared.charset);
  if (from || subject) return (await loadMail()).asMail(text, from, subject);
  return {
    text,
    quoted: quotedSpans(text, "note"),
    mail: {},
    attachments: [],
    repliesTo: [],
    isAutomatic: false,
    identity: [evened(text)],
    isEmpty: !/[^\s\p{C}]/u.test(text),
  };
}

/** The subject, also among pasted headers or in front matter. Else the first line with words that is no greeting, without the mark of a heading. */
function titleOf({ mail, text }: Letter) {
  const body = mail.from ? text.slice(text.indexOf("\n\n") + 1) : text;
  const named = /^(?:From: |---\n)(?:.+\n){0,10}?(?:Subject|title): +(["']?)(\S.*)\1(?:\n|$)/.exec(
    body.slice(0, HEAD_CHARS),
  )?.[2];
  const worded = body.split("\n").filter((line) => /[\p{L}\p{N}]/u.test(line));
  const line = named ?? worded.find((line) => !GREETING.test(line)) ?? worded[0] ?? body;
  return headline(mail.subject ?? stripVTControlCharacters(line).replace(/^\s*#+\s/, ""), TITLE_CHARS).trim();
}

/** Reads text, Markdown or a mail, with or without a file name. Line ends become "\n"; `original` keeps the bytes. */
export async function readArrival(arrival: Arrival, declared: Declared = {}): Promise<Reading> {
  const what = arrival.name ? headline(arrival.name) : "The text";
  const bytes = bytesOf(arrival);
  if (bytes.length > MAX_TEXT_BYTES) throw tooLarge(what);
  const letter = await letterIn(bytes, arrival, what, declared);
  const { text, quoted, attachments, mail, repliesTo, isAutomatic } = letter;
  if (Buffer.byteLength(text) > MAX_TEXT_BYTES) throw tooLarge(what);
  if (letter.isEmpty) {
    const why = attachments.length > 0 ? "has only attachments, which are not read" : "is empty";
    throw new MusterError("invalid", `${what} ${why}. Give the request in words.`);
  }
  const original = bytes.equals(Buffer.from(text)) ? null : bytes.toString("base64");
  return {
    part: { name: arrival.name ?? null, original, text, quoted, attachments },
    mail,
    repliesTo,
    isAutomatic,
    title: titleOf(letter),
    fingerprint: sha256(JSON.stringify(letter.identity)),
  };
}

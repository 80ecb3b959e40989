// As an editor or a mailbox file may put before the first header.
const PREAMBLE = /^(?:\xef\xbb\xbf)?\s*(?:From (?:[^\s:]+ |[^\s:@]+@)[^\n]*\n)?/;
const HEADER = /^([\w.-]+):/;
/** Only a mail program writes these. */
const TECHNICAL = ["message-id", "mime-version", "received", "return-path", "content-type", "in-reply-to"];
const EVERYDAY = ["from", "to", "cc", "date", "subject", "reply-to"];

/**
 * Where the mail in these bytes starts, if they are one. A note that opens with "From:" and "Problem:" is not, since
 * it would lose those lines.
 */
export function mailStart(bytes: Buffer, isNamedMail: boolean) {
  const all = bytes.toString("latin1");
  const start = PREAMBLE.exec(all)?.[0].length ?? 0;
  const names: string[] = [];
  for (const line of all.slice(start).split(/\r\n?|\n/)) {
    if (!line) break;
    if (/^[ \t]/.test(line)) continue;
    const name = HEADER.exec(line)?.[1];
    if (!name) return undefined;
    names.push(name.toLowerCase());
  }
  const has = (name: string) => names.includes(name);
  const isPlainMail = has("from") && has("subject") && names.every((name) => EVERYDAY.includes(name));
  const isWritten = has("from") && TECHNICAL.some(has);
  return isPlainMail || isWritten || (isNamedMail && [...EVERYDAY, ...TECHNICAL].some(has))
    ? start
    : undefined;
}

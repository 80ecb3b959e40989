import { MusterError } from "../../../shared/error.ts";
import { withLineFeeds, withWindowsMarks } from "../../../shared/text.ts";

const UTF_16: Record<string, string> = { fffe: "utf-16le", feff: "utf-16be" };

/** What Notepad calls Unicode, and what Windows PowerShell writes. */
export const utf16Of = (bytes: Buffer): string | undefined => UTF_16[bytes.toString("hex", 0, 2)];

/** Never a guess: bytes that are not in the encoding are refused. `what` names them in the error. */
export function decode(bytes: Buffer, what: string, charset = "utf-8") {
  const encoding = utf16Of(bytes) ?? charset;
  const isBinary = () =>
    new MusterError("invalid", `${what} is not text: it has NUL bytes. Give text, Markdown or an .eml file.`);
  let text: string;
  try {
    text = new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch (cause) {
    if (bytes.includes(0)) throw isBinary();
    const message = `${what} cannot be read as ${encoding.toUpperCase()}. Save it as UTF-8, or paste its text.`;
    throw new MusterError("invalid", message, { cause });
  }
  if (text.includes("\0")) throw isBinary();
  return withLineFeeds(/^utf/i.test(encoding) ? text : withWindowsMarks(text));
}

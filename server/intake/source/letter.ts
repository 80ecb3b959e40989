import type { Span } from "../../../shared/request/request-source.ts";

/** Text with the spans of it that repeat earlier mails. */
export type Passage = { text: string; quoted: Span[] };

/** What an arrival says. Two with the same `identity` are one request. */
export type Letter = Passage & {
  mail: { from?: string; address?: string; subject?: string; messageId?: string };
  attachments: string[];
  /** The ids of the mails that it answers, the nearest first. */
  repliesTo: string[];
  /** A program sent it, as an out-of-office note or a bounce. */
  isAutomatic: boolean;
  identity: unknown[];
  /** It has no words but those of its addresses. */
  isEmpty: boolean;
};

/** Evens out what editors, clipboards and mail servers change. */
export const evened = (text: string) =>
  text
    .normalize("NFC")
    .replaceAll("\u00a0", " ")
    .split("\n")
    .map((line) => line.trimEnd())
    .join("\n")
    .trim();

/** One below the other, with an empty line between. */
export function joined(passages: Passage[]): Passage {
  const whole: Passage = { text: "", quoted: [] };
  for (const { text, quoted } of passages.filter(({ text }) => text)) {
    if (whole.text) whole.text += "\n\n";
    const offset = whole.text.length;
    for (const { start, end } of quoted) whole.quoted.push({ start: start + offset, end: end + offset });
    whole.text += text;
  }
  return whole;
}

/** The headers are part of the text, so that a draft can cite them. */
export const headerLines = (headers: Record<string, string | undefined>): Passage => ({
  text: Object.entries(headers)
    .flatMap(([name, value]) => (value ? [`${name}: ${value}`] : []))
    .join("\n"),
  quoted: [],
});

import type { Span } from "../../../shared/request/request-source.ts";

// No line that introduces a quotation is longer, so the patterns below cost little.
const INTRODUCTION_CHARS = 300;
// Later quotations stay unmarked, since a page draws each span.
const MAX_SPANS = 1000;
const ATTRIBUTION =
  /(\b(wrote|writes|schrieb|écrit|escribió|scritto|schreef|escreveu|skrev)\b|\S@\S).*[:：]$/i;
const ATTRIBUTION_START = /^(On|Am|Le|El|Il|Op|Em|Den) .*\d/;
const ORIGINAL_MESSAGE =
  /^-{2,} ?(Original Message|Ursprüngliche Nachricht|Message d'origine|Mensaje original)/i;
const OUTLOOK_HEADERS =
  /^(From|Von|De|Van|Da) ?: .*\n(Sent|Gesendet|Envoyé|Enviado|Verzonden|Inviato)( el)? ?: /;

/** In a note, ">" is Markdown, and in a forward the earlier mail is the request itself. */
type Kind = "note" | "mail" | "forward";

/** Where a text repeats earlier mails: lines under ">" with their attribution, or all below Outlook's headers. */
export function quotedSpans(text: string, kind: Kind): Span[] {
  if (kind === "forward") return [];
  const lines = text.split("\n");
  const starts = [0];
  for (const line of lines) starts.push((starts.at(-1) ?? 0) + line.length + 1);
  const short = (at: number) => (lines[at] ?? "").slice(0, INTRODUCTION_CHARS).trim();
  const spanOf = (first: number, after: number) => ({
    start: starts[first] ?? 0,
    end: (starts[after] ?? 1) - 1,
  });

  /** It may be wrapped, and have an empty line below it. */
  function attributionAbove(at: number) {
    const last = short(at - 1) ? at - 1 : at - 2;
    if (short(last).startsWith(">") || !ATTRIBUTION.test(short(last))) return undefined;
    return !ATTRIBUTION_START.test(short(last)) && ATTRIBUTION_START.test(short(last - 1)) ? last - 1 : last;
  }

  const spans: Span[] = [];
  for (let at = 0; at < lines.length && spans.length < MAX_SPANS; at++) {
    if (
      at > 0 &&
      (ORIGINAL_MESSAGE.test(short(at)) || OUTLOOK_HEADERS.test(`${short(at)}\n${short(at + 1)}`))
    )
      return [...spans, spanOf(at, lines.length)];
    if (!lines[at]?.startsWith(">")) continue;
    const first = attributionAbove(at) ?? (kind === "mail" || spans.length > 0 ? at : undefined);
    while (lines[at + 1]?.startsWith(">")) at++;
    if (first !== undefined) spans.push(spanOf(first, at + 1));
  }
  return spans;
}

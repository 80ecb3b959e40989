import { setImmediate as giveWay } from "node:timers/promises";
import { Parser } from "htmlparser2";
import { withWindowsMarks } from "../../../shared/text.ts";

const UNSEEN = new Set("script style template noscript title iframe datalist".split(" "));
export const INLINE = new Set(
  "a abbr b bdi bdo big cite code data del dfn em font i ins kbd label mark nobr q s samp small span strong sub sup time tt u var wbr".split(
    " ",
  ),
);
const HIDING_STYLE = /display\s*:\s*none|visibility\s*:\s*hidden/i;
// The parser's work for each tag grows with the depth.
export const MAX_DEPTH = 1000;
// Parsed at a time, so that a large page holds up no terminal.
const SLICE_CHARS = 32_768;
// As far as a browser looks for a <meta charset>.
const SNIFFED_BYTES = 1024;
const MAX_OCCURRENCES = 1000;
const CONTEXT_CHARS = 40;

function decode(type: string, bytes: Buffer) {
  const head = /<meta[^>]+charset[^>]+/i.exec(bytes.toString("latin1", 0, SNIFFED_BYTES))?.[0];
  const charset = /charset\s*=\s*["']?([\w-]+)/i.exec(`${type} ${head}`)?.[1];
  try {
    return withWindowsMarks(new TextDecoder(charset).decode(bytes));
  } catch {
    // A charset that nobody knows.
    return bytes.toString();
  }
}

export const isOutOfSight = (tag: string, { hidden, style = "" }: Record<string, string>) =>
  UNSEEN.has(tag) || (hidden !== undefined && hidden !== "until-found") || HIDING_STYLE.test(style);

async function visibleText(html: string, signal: AbortSignal) {
  const parts: string[] = [];
  /** For each open element, whether it is out of sight. */
  const open: boolean[] = [];
  const breakAt = (tag: string) => open.at(-1) || INLINE.has(tag) || parts.push(" ");
  const parser = new Parser({
    onopentag(tag, attributes) {
      open.push(open.at(-1) || isOutOfSight(tag, attributes));
      if (open.length > MAX_DEPTH) throw new Error("The page is nested too deeply to read");
      breakAt(tag);
    },
    onclosetag(tag) {
      breakAt(tag);
      open.pop();
    },
    ontext: (text) => open.at(-1) || parts.push(text),
  });
  for (let at = 0; at < html.length; at += SLICE_CHARS) {
    parser.write(html.slice(at, at + SLICE_CHARS));
    await giveWay(undefined, { signal });
  }
  parser.end();
  return parts.join("");
}

/** Evens out what typesetting changes, and nothing that changes a word. */
const plain = (text: string) =>
  text
    .normalize("NFC")
    .replace(/\p{Cf}/gu, "")
    .replace(/[‘’‚‛ʼ]/g, "'")
    .replace(/[“”„‟«»]/g, '"')
    .replace(/[‐‑‒–—−]/g, "-")
    .replaceAll("…", "...")
    .replace(/\s{2,}|[^\S ]/g, " ")
    .trim();

/** What a reader sees of a page, as far as it can be told without scripts and style sheets. */
export async function pageText({ type, bytes }: { type: string; bytes: Buffer }, signal: AbortSignal) {
  const text = decode(type, bytes);
  return plain(/html/i.test(type) ? await visibleText(text, signal) : text);
}

export const hasWords = (text: string) => /[\p{L}\p{N}]/u.test(plain(text));

const words = new Intl.Segmenter("en", { granularity: "word" });

function isBetweenWords(text: string, at: number) {
  const from = Math.max(0, at - CONTEXT_CHARS);
  const word = words.segment(text.slice(from, at + CONTEXT_CHARS)).containing(at - from);
  return !word || word.index === at - from;
}

/** Whole words only: "safe" is not in "unsafe", nor "can" in "can't". `page` comes from `pageText`. */
export function holdsQuote(page: string, quote: string) {
  const wanted = plain(quote);
  let at = hasWords(wanted) ? page.indexOf(wanted) : -1;
  for (let tried = 0; at >= 0 && tried < MAX_OCCURRENCES; tried++) {
    if (isBetweenWords(page, at) && isBetweenWords(page, at + wanted.length)) return true;
    at = page.indexOf(wanted, at + 1);
  }
  return false;
}

import { Parser } from "htmlparser2";
import { INLINE, isOutOfSight, MAX_DEPTH } from "../../runs/research/page-text.ts";

const PARAGRAPHS = new Set("p h1 h2 h3 h4 h5 h6 ul ol table pre hr".split(" "));
const STRUCK = new Set(["s", "strike", "del"]);
const CELLS = new Set(["td", "th"]);
// Each level lengthens every line within it.
const MAX_QUOTE_MARKS = 5;

type Context = {
  isHidden: boolean;
  isVerbatim: boolean;
  quotes: number;
  link?: string;
  isRaised?: boolean;
  /** In an ordered list, the number of the next item. */
  next?: number;
};

/** What a reader sees of a mail, in lines, with ">" before those of a quotation and each link's address. */
export function htmlText(html: string) {
  const top: Context = { isHidden: false, isVerbatim: false, quotes: 0 };
  const open: Context[] = [];
  const here = () => open.at(-1) ?? top;
  const lines: string[] = [];
  let words: string[] = [];
  let hasWords = false;
  let lead = "";

  function endLine({ evenIfEmpty = false } = {}) {
    const { isVerbatim, quotes } = here();
    const text = isVerbatim ? words.join("") : words.join("").replace(/\s+/g, " ").trim();
    const marks = "> ".repeat(Math.min(quotes, MAX_QUOTE_MARKS));
    words = [];
    hasWords = false;
    if (text) {
      for (const line of (lead + text).split("\n")) lines.push((marks + line).trimEnd());
      lead = "";
    } else if (evenIfEmpty && /[^> ]/.test(lines.at(-1) ?? "")) lines.push(marks.trimEnd());
  }

  function breakAt(tag: string) {
    if (here().isHidden || INLINE.has(tag) || CELLS.has(tag) || tag === "img" || tag === "br") return;
    endLine();
    if (PARAGRAPHS.has(tag)) endLine({ evenIfEmpty: true });
  }

  const parser = new Parser({
    onopentag(tag, attributes) {
      const outer = here();
      const isHidden = outer.isHidden || isOutOfSight(tag, attributes);
      if (!isHidden) {
        breakAt(tag);
        if (tag === "br") endLine({ evenIfEmpty: true });
        if (tag === "li") lead = outer.next === undefined ? "- " : `${outer.next++}. `;
        if (STRUCK.has(tag)) words.push("~~");
        if (CELLS.has(tag) && hasWords) words.push(" | ");
      }
      open.push({
        isHidden,
        isVerbatim: outer.isVerbatim || tag === "pre",
        quotes: outer.quotes + Number(tag === "blockquote"),
        link: tag === "a" && /^https?:/i.test(attributes.href ?? "") ? attributes.href : undefined,
        isRaised: tag === "sup",
        next: tag === "ol" ? Number(attributes.start) || 1 : undefined,
      });
      if (open.length > MAX_DEPTH) throw new Error("its HTML is nested too deeply");
    },
    onclosetag(tag) {
      const { isHidden, link } = here();
      if (link && !isHidden && words.at(-1)?.trim() !== link) words.push(` <${link}>`);
      if (STRUCK.has(tag) && !isHidden) words.push("~~");
      breakAt(tag);
      open.pop();
    },
    ontext(text) {
      if (here().isHidden) return;
      // A power would otherwise become more digits of its base.
      words.push(here().isRaised && /^[-−]?\d/.test(text) ? `^${text}` : text);
      hasWords ||= /\S/.test(text);
    },
  });
  parser.end(html);
  endLine();
  return lines.join("\n");
}

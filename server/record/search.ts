import { and, type SQL, sql } from "drizzle-orm";
import { MusterError } from "../../shared/error.ts";

const MAX_WORDS = 50;

// The index knows only words that spaces set apart. Other text is looked for in every ticket.
const HAS_WORD = /[\p{L}\p{N}]/u;
const IS_UNSPACED =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;
const IS_ID = /^[\da-f][\da-f-]{3,}$/;

/** By rowid, which the index gives without a look at each ticket. */
function ticketsWith(word: string): SQL {
  const isIndexed = HAS_WORD.test(word) && !IS_UNSPACED.test(word);
  const prefix = `"${word.replaceAll('"', '""')}"*`;
  function rowsOf(kind: "ticket" | "comment") {
    const index = sql.raw(`${kind}_search`);
    return isIndexed
      ? sql`select rowid from ${index} where ${index} match ${prefix}`
      : sql`select row from ${sql.raw(`${kind}_texts`)} where instr(lower(text), lower(${word}))`;
  }
  const commented = sql`select ticket from comment_texts where row in (${rowsOf("comment")})`;
  const sources = [rowsOf("ticket"), sql`select rowid from tickets where id in (${commented})`];
  const id = word.toLowerCase();
  if (IS_ID.test(id)) sources.push(sql`select rowid from tickets where id between ${id} and ${`${id}~`}`);
  return sql.join(sources, sql` union all `);
}

/** Tickets whose text or comments hold the start of every word. Nothing in the text is an operator. */
export function holdsWords(text: string) {
  const words = [...new Set(text.split(/[\s\p{Cc}]+/u))].filter(Boolean);
  if (words.length > MAX_WORDS) {
    throw new MusterError("invalid", `A search is limited to ${MAX_WORDS} words. Leave some out.`);
  }
  return and(...words.map((word) => sql`tickets.rowid in (${ticketsWith(word)})`));
}

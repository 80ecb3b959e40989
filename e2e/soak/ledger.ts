import { strict as assert } from "node:assert";
import type { Stage } from "./stage.ts";

/** A write adds a ticket or a comment, or sets a field of the one ticket that all writers share. */
export type Write = "ticket" | "comment" | "assignee" | "description";
export type Ledger = ReturnType<typeof createLedger>;

/** The soak's own account of what it sent, and of what was acknowledged. */
export function createLedger({ rows, count }: Stage, shared: string) {
  const entries: { write: Write; text: string; isAcknowledged: boolean }[] = [];

  function checkAdded(write: Write, sql: string) {
    const copies = new Map(rows<{ text: string; n: number }>(sql).map(({ text, n }) => [text, n]));
    for (const { text, isAcknowledged } of entries.filter((entry) => entry.write === write)) {
      assert(copies.has(text) || !isAcknowledged, `The ${write} "${text}" was acknowledged, and is lost.`);
      assert((copies.get(text) ?? 0) <= 1, `The ${write} "${text}" was written more than once.`);
    }
  }

  function checkField(field: Write) {
    const sent = entries.filter(({ write }) => write === field);
    const last = sent.findLastIndex(({ isAcknowledged }) => isAcknowledged);
    const [stored] = rows<{ text: string }>(`select ${field} as text from tickets where id = ?`, shared);
    assert(
      last < 0 || sent.slice(last).some(({ text }) => text === stored?.text),
      `The ${field} "${sent[last]?.text}" was acknowledged, and is lost: the record has "${stored?.text}".`,
    );
  }

  return {
    shared,
    /** `send` resolves only if the write is acknowledged. */
    async note(by: string, write: Write, send: (text: string) => Promise<unknown>) {
      const entry = { write, text: `Write ${entries.length} by ${by}`, isAcknowledged: false };
      entries.push(entry);
      await send(entry.text);
      entry.isAcknowledged = true;
      count(`writes by ${by}`);
    },
    check() {
      checkAdded("ticket", "select title as text, count(*) as n from tickets group by 1");
      checkAdded("comment", "select text, count(*) as n from comments group by 1");
      checkField("assignee");
      checkField("description");
    },
  };
}

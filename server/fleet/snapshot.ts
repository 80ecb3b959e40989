import { setImmediate as nextTurn } from "node:timers/promises";
import type { PageEvent } from "../../shared/project.ts";
import { partOfBoard } from "../record/ticket-queries.ts";
import type { ProjectStore } from "../store/project-store.ts";
import { allButTickets } from "./rows.ts";

type Receiver = {
  /** Resolves once the event has left. */
  send(event: PageEvent): Promise<unknown>;
  signal: AbortSignal;
};

/** Sends the snapshot at once, and the rest of a large board in parts, so that terminals stay live meanwhile. */
export async function sendSnapshot({ read }: ProjectStore, { send, signal }: Receiver) {
  let { cards, hasMore, others } = read((db) => ({ ...partOfBoard(db), others: allButTickets(db) }));
  await send({ type: "snapshot", rows: { ...others, tickets: cards }, hasMore });
  while (hasMore) {
    await nextTurn();
    if (signal.aborted) return;
    ({ cards, hasMore } = read((db) => partOfBoard(db, cards.at(-1))));
    await send({ type: "more-tickets", tickets: cards, hasMore });
  }
}

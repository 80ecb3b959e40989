import { type Actor, PERSON } from "../../shared/history.ts";
import type { Db } from "../store/database.ts";
import type { Writer } from "../store/history.ts";
import { scratchPlace } from "../store/test-store.ts";

export const outsider = (id: string): Actor => ({ kind: "outside", id, pid: process.pid });

/** A scratch record. `person(createTicket, fields)` runs that function as one write, and so do `agent` and `other`. */
export async function scratchRecord() {
  const { store } = await scratchPlace();
  const as =
    (actor: Actor) =>
    <Args extends unknown[], T>(change: (writer: Writer, ...args: Args) => T, ...args: Args) =>
      store.write(actor, (writer) => change(writer, ...args));
  return {
    person: as(PERSON),
    agent: as(outsider("agent")),
    other: as(outsider("other")),
    read: <Args extends unknown[], T>(query: (db: Db, ...args: Args) => T, ...args: Args) =>
      store.read((db) => query(db, ...args)),
  };
}

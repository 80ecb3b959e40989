import { randomUUID } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import { and, eq, sql } from "drizzle-orm";
import type { Fields, Kind, Proposal, Stamp, Unapplied } from "../../shared/record.ts";
import { authorOf, type Writer } from "../store/history.ts";
import { proposals } from "../store/tables/project-tables.ts";
import { getItem, listItems } from "./item-queries.ts";

export const newStamp = ({ actor, now }: Writer) => ({
  id: randomUUID(),
  author: authorOf(actor),
  createdAt: now,
});

export const pick = (fields: Fields, names: string[]) =>
  Object.fromEntries(names.map((name) => [name, fields[name]]));

/** Leaves a change for a person to accept. The same one twice, as from a retry, is one proposal. */
export function propose(writer: Writer, draft: Omit<Proposal, keyof Stamp | "state">): Proposal {
  const { db } = writer;
  const { kind, item, ticket, fields } = draft;
  const [same] = listItems(
    db,
    "proposal",
    and(
      eq(proposals.state, "open"),
      eq(proposals.fields, fields),
      sql`kind = ${kind} and item is ${item} and ticket is ${ticket}`,
    ),
  );
  if (same) return same;
  const stamp = newStamp(writer);
  writer.insert("proposal", { ...stamp, ...draft, state: "open" });
  return getItem(db, "proposal", stamp.id);
}

export type Edit<F extends Fields> = {
  kind: Kind;
  current: Fields & { id: string };
  /** The ticket on which a proposal would show. */
  ticket: string | null;
  wanted: F;
  /** The fields as the edit's author saw them. */
  base?: Fields;
  reason?: string;
  needsPerson(field: string): boolean;
};

/** Gives the part of an edit that can be written now, and keeps the rest as proposals. */
export function sortEdit<F extends Fields>(writer: Writer, edit: Edit<F>) {
  const { kind, current, ticket, wanted, reason = "" } = edit;
  const seen = { ...current, ...edit.base };
  // A field that is sent back as it was seen is no edit, and so cannot undo another's.
  const edited = Object.keys(wanted).filter(
    (name) => ![undefined, current[name], seen[name]].some((value) => isDeepStrictEqual(wanted[name], value)),
  );
  function fateOf(name: string) {
    if (edit.needsPerson(name)) return "proposed";
    return isDeepStrictEqual(seen[name], current[name]) ? "written" : "conflict";
  }
  const unapplied: Unapplied = {};
  for (const cause of ["proposed", "conflict"] as const) {
    const names = edited.filter((name) => fateOf(name) === cause);
    if (names.length === 0) continue;
    const [fields, base] = [pick(wanted, names), pick(seen, names)];
    const proposal = propose(writer, { cause, kind, item: current.id, ticket, fields, base, reason });
    unapplied[cause === "conflict" ? cause : "proposal"] = proposal;
  }
  const written = edited.filter((name) => fateOf(name) === "written");
  return { change: pick(wanted, written) as Partial<F>, unapplied };
}

import { randomUUID } from "node:crypto";
import { and, eq, type SQL, sql } from "drizzle-orm";
import type { Landing, Override } from "../../shared/landing.ts";
import { shortSha } from "../../shared/text.ts";
import { CLOSED_STATUSES } from "../../shared/ticket.ts";
import type { Db } from "../store/database.ts";
import type { Writer } from "../store/history.ts";
import { present } from "../store/ids.ts";
import { prepared } from "../store/prepared.ts";
import { landings } from "../store/tables/project-tables.ts";
import { createItem } from "./items.ts";
import { dismissObjections } from "./outdated.ts";
import { ticketIfAny } from "./ticket-queries.ts";
import { updateTicket } from "./tickets.ts";
import type { Judged } from "./verdicts.ts";

export type LandingRow = typeof landings.$inferSelect;

export type NewLanding = Judged &
  Pick<Landing, "head" | "baseBranch" | "commit" | "how"> & {
    base?: string;
    ticket?: string | null;
    override?: Override;
  };

const selectLandings = (db: Db, ...conditions: SQL[]) =>
  db
    .select()
    .from(landings)
    .where(and(...conditions))
    .orderBy(sql`rowid`);

const landingRows = (db: Db, ...conditions: SQL[]) => selectLandings(db, ...conditions).all();

export const begunLandings = (db: Db, driver: string) =>
  landingRows(db, eq(landings.driver, driver), eq(landings.state, "begun"));

const toLanding = ({ driver: _driver, state: _state, ...landing }: LandingRow): Landing => landing;

const landedOfWork = prepared((db) =>
  selectLandings(
    db,
    eq(landings.work, sql.placeholder("work")),
    eq(landings.driver, sql.placeholder("driver")),
    eq(landings.state, "landed"),
  ),
);

export function lastLanding(db: Db, { work, driver }: Judged) {
  const row = landedOfWork(db).all({ work, driver }).at(-1);
  return row && toLanding(row);
}

/** The work's commit that was last merged. */
export const landedHead = (db: Db, judged: Judged) => lastLanding(db, judged)?.head;

export function beginLanding(writer: Writer, landing: NewLanding) {
  const id = randomUUID();
  writer.insert("landing", { id, ...landing, state: "begun", at: writer.now });
  return present(landingRows(writer.db, eq(landings.id, id))[0]);
}

function describe({ commit, baseBranch, override }: LandingRow) {
  const merged = `Merged into \`${baseBranch}\` as ${shortSha(commit)}.`;
  if (!override) return merged;
  const lacking = override.obstacles.map((obstacle) => `- ${obstacle}`);
  return [`${merged} A person overrode:`, lacking.join("\n"), `Their reason: ${override.reason}`].join(
    "\n\n",
  );
}

/** The merge is a fact, so its ticket is done. */
export function completeLanding(writer: Writer, row: LandingRow) {
  writer.update("landing", row, { state: "landed" });
  dismissObjections(writer, row);
  const ticket = ticketIfAny(writer.db, row.ticket);
  if (ticket) createItem(writer, "comment", { ticket: ticket.id, text: describe(row) });
  if (ticket && !CLOSED_STATUSES.includes(ticket.status))
    updateTicket(writer, ticket.id, { status: "done" }, { judge: "merge" });
  return toLanding(row);
}

/** For a merge that was made elsewhere. Safe to repeat. */
export function recordLanded(writer: Writer, landing: NewLanding) {
  const last = lastLanding(writer.db, landing);
  return last?.head === landing.head ? last : completeLanding(writer, beginLanding(writer, landing));
}

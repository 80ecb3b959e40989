import { and, isNull, sql } from "drizzle-orm";
import { MusterError } from "../../shared/error.ts";
import { type ItemAddress, itemAddress } from "../../shared/forge.ts";
import { PERSON } from "../../shared/history.ts";
import { MAX_TEXT_BYTES, MAX_TITLE_CHARS } from "../../shared/limits.ts";
import { headline, withoutControls } from "../../shared/text.ts";
import type { NewTicket } from "../../shared/ticket.ts";
import { issueAddress, siteAt } from "../forge/addresses.ts";
import { clientOf, connect } from "../forge/forge.ts";
import type { Access } from "../forge/logins.ts";
import { createRequests } from "../forge/requests.ts";
import { addressOf, locate } from "../forge/sites.ts";
import type { Db } from "../store/database.ts";
import type { ProjectStore } from "../store/project-store.ts";
import { tickets } from "../store/tables/project-tables.ts";
import { getTicket } from "./ticket-queries.ts";
import { createTicket } from "./tickets.ts";

function ticketOfIssue(db: Db, issue: string) {
  const isIt = and(sql`${tickets.issue} = ${issue} collate nocase`, isNull(tickets.deletedAt));
  const row = db.select({ id: tickets.id }).from(tickets).where(isIt).get();
  return row && getTicket(db, row.id);
}

/** A host that the user has not named is asked as a stranger would ask it. */
async function homeOf(access: Access, { kind, origin, path }: ItemAddress) {
  const known = await locate(access, { hostname: new URL(origin).hostname, origin, path });
  if (known) return { ...known, forge: () => connect(access, known.site) };
  const site = siteAt(kind, origin);
  return { site, path, forge: () => clientOf(site, createRequests(site, undefined)) };
}

/** A person's new ticket. If its title is an issue's address, it is that issue's ticket, which is made only once. */
export async function addTicket(access: Access, store: ProjectStore, given: NewTicket) {
  const address = itemAddress(given.title);
  if (address?.type !== "issue") return store.write(PERSON, (writer) => createTicket(writer, given));
  const home = await homeOf(access, address);
  const issue = issueAddress(home.site.kind, addressOf(home), address.number);
  const existing = store.read((db) => ticketOfIssue(db, issue));
  if (existing) return existing;
  const { title, body, labels } = await (await home.forge()).repository(home.path).issue(address.number);
  const description = withoutControls([body, given.description].filter(Boolean).join("\n\n"));
  if (Buffer.byteLength(description) > MAX_TEXT_BYTES)
    throw new MusterError(
      "invalid",
      `The text of ${issue} is over the limit of 1 MB. Add a ticket with a summary instead.`,
    );
  const fields = {
    ...given,
    description,
    issue,
    title: headline(title, MAX_TITLE_CHARS) || issue,
    labels: [
      ...new Set([...labels.map((label) => headline(label, MAX_TITLE_CHARS)), ...(given.labels ?? [])]),
    ],
  };
  return store.write(PERSON, (writer) => ticketOfIssue(writer.db, issue) ?? createTicket(writer, fields));
}

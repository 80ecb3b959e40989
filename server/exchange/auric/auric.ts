import type Sqlite from "better-sqlite3";
import { groupBy } from "../../../shared/collections.ts";
import { MusterError } from "../../../shared/error.ts";
import type { Goal, Requirement } from "../../../shared/record.ts";
import type { TicketStatus } from "../../../shared/ticket.ts";
import { priorityNamed } from "../csv/csv-words.ts";
import { readDate } from "../dates.ts";
import { createIncoming, type Incoming, listIn, shortName, vocabulary } from "../incoming.ts";
import type { Change } from "../items.ts";
import { AURIC } from "./auric-offer.ts";
import { type AuricRow, auricId, tableReader } from "./auric-rows.ts";

type Tables = ReturnType<typeof tableReader>;

// AuricIDE archives a ticket by itself, a day after it is done.
const ticketStatus = vocabulary<TicketStatus>({
  ready: "open",
  in_progress: "in_progress",
  in_review: "in_review, to_test",
  done: "done, archived",
  discarded: "discarded",
});
const goalStatus = vocabulary<Goal["status"]>({
  draft: "draft",
  active: "active, in_progress",
  achieved: "achieved",
  failed: "failed",
  archived: "archived",
});
const requirementStatus = vocabulary<Requirement["status"]>({
  draft: "draft",
  active: "active",
  implemented: "implemented",
  verified: "verified",
  deprecated: "deprecated",
});

/** Groups a table's rows by the item that one column names. */
function byItem(rows: AuricRow[], column: string) {
  const groups = groupBy(rows, (row) => auricId(row.text(column)));
  return {
    take(id: string) {
      const group = groups.get(id) ?? [];
      groups.delete(id);
      return group;
    },
    untaken: () => [...groups.values()].flat().map((row) => row.peek(column)),
  };
}

/** Reads the tables whose rows belong to an item of another table. */
function partsIn(tables: Tables, { notes }: Incoming) {
  const read = new Map<string, ReturnType<typeof byItem>>();
  return {
    of(table: string, column: string) {
      const groups = byItem(tables.rows(table), column);
      read.set(table, groups);
      return groups.take;
    },
    noteOrphans() {
      for (const [table, groups] of read) {
        for (const id of groups.untaken())
          notes.add(`A row of ${table} belongs to an item that does not exist, and was left out`, id);
      }
    },
  };
}
type Parts = ReturnType<typeof partsIn>;

const common = (row: AuricRow, title: string, description = "description") => ({
  id: row.id,
  title: row.title(title),
  description: row.text(description),
  createdAt: row.time("created_at"),
});

/** Where two of AuricIDE's statuses become one of ours, the extra field keeps the difference. */
function statusOf<Status>(row: AuricRow, read: (text: string) => Status | undefined) {
  const status = row.value("status", read);
  if (status !== row.peek("status") && row.peek("status") !== "open") row.keep("status");
  return status;
}

const linked = (rows: AuricRow[]) => [...new Set(rows.flatMap((row) => row.link("requirement_id") ?? []))];

const asText = (rows: AuricRow[]) =>
  rows
    .map((row) =>
      Object.entries(row.rest())
        .map(([name, value]) => `${name}: ${value}`)
        .join("\n"),
    )
    .join("\n\n");

function addGoals(tables: Tables, parts: Parts, incoming: Incoming) {
  const requirementsOf = parts.of("pm_goal_requirement_links", "goal_id");
  const more = {
    Stations: parts.of("pm_goal_stations", "goal_id"),
    Runs: parts.of("pm_goal_runs", "goal_id"),
  };
  for (const row of tables.rows("pm_goals")) {
    const texts = Object.entries(more).map(([name, of]) => [name, asText(of(row.id))]);
    incoming.add("goal", {
      ...common(row, "name"),
      status: statusOf(row, goalStatus) ?? "draft",
      priority: row.value("priority", priorityNamed),
      parent: row.link("parent_id"),
      criteria: listIn(row.text("success_criteria")),
      requirements: linked(requirementsOf(row.id)),
      extra: { ...row.rest(), ...Object.fromEntries(texts.filter(([, text]) => text)) },
    });
  }
}

function addRequirements(tables: Tables, parts: Parts, incoming: Incoming) {
  for (const row of tables.rows("pm_requirements")) {
    incoming.add("requirement", {
      ...common(row, "title"),
      key: shortName(row.text("req_id").trim() || "REQ"),
      status: statusOf(row, requirementStatus) ?? "draft",
      priority: row.value("priority", priorityNamed),
      rationale: row.text("rationale"),
      criteria: listIn(row.text("acceptance_criteria")),
      paths: row.strings("applies_to"),
      extra: row.rest(),
    });
  }
  const requirementsOf = parts.of("pm_requirement_test_links", "test_case_id");
  for (const row of tables.rows("pm_test_cases")) {
    incoming.add("testCase", {
      ...common(row, "title", "body"),
      ticket: row.link("ticket_id"),
      requirements: linked(requirementsOf(row.id)),
    });
  }
}

const asChange = (row: AuricRow): Change => ({
  at: row.time("changed_at") ?? 0,
  actorKind: "import",
  actorId: `${AURIC} (${row.text("source") || "ui"})`,
  before: {
    status: row.peek("from_status")
      ? (ticketStatus(row.peek("from_status")) ?? row.peek("from_status"))
      : null,
  },
  after: { status: ticketStatus(row.peek("to_status")) ?? row.peek("to_status") },
});

function addReview(incoming: Incoming, ticket: string, row: AuricRow) {
  const by = row.peek("reviewer") ? ` by ${row.peek("reviewer")}` : "";
  const text = `Review${by}: ${row.peek("verdict") === "0" ? "failed" : "passed"}.\n\n${row.peek("reason")}`;
  incoming.add("comment", { id: row.id, ticket, text, createdAt: row.time("created_at") });
}

function addTickets(tables: Tables, parts: Parts, incoming: Incoming) {
  const [epics, tickets] = [tables.rows("pm_epics"), tables.rows("pm_tickets")];
  const epicIds = new Set(epics.map(({ id }) => id));
  const linksOf = parts.of("pm_dependencies", "source_id");
  const historyOf = parts.of("pm_status_history", "ticket_id");
  const reviewsOf = parts.of("pm_ticket_reviews", "ticket_id");

  /** Gives the tickets that a ticket waits for. The ids are trusted over the types written beside them. */
  function addLinks(source: string) {
    const targets = linksOf(source).map((row) => auricId(row.text("target_id")));
    const withEpics = targets.filter((target) => epicIds.has(source) || epicIds.has(target));
    for (const target of withEpics) incoming.epicDependencies.push({ source, target });
    return targets.filter((target) => !epicIds.has(target));
  }

  for (const row of epics) {
    addLinks(row.id);
    incoming.add("epic", { ...common(row, "name"), extra: row.rest() });
  }
  for (const row of tickets) {
    const ticket = {
      ...common(row, "name"),
      status: statusOf(row, ticketStatus),
      priority: row.value("priority", priorityNamed),
      epic: row.link("epic_id"),
      goal: row.link("goal_id"),
      dueDate: row.value("due_date", (text) => readDate(text)?.day) ?? null,
      supervised: !["", "0"].includes(row.text("needs_human_supervision")),
      dependsOn: addLinks(row.id),
      extra: row.rest(),
    };
    incoming.add(
      "ticket",
      ticket,
      historyOf(row.id)
        .map(asChange)
        .sort((a, b) => a.at - b.at),
    );
    for (const review of reviewsOf(row.id)) addReview(incoming, row.id, review);
  }
}

export function readAuric(copy: Sqlite.Database, name: string) {
  const incoming = createIncoming(AURIC);
  const tables = tableReader(copy, incoming.notes);
  if (!tables.has("pm_tickets") && !tables.has("_migrations")) {
    const advice = tables.has("tickets")
      ? ' To copy a Muster record, import the file from its "muster export".'
      : "";
    throw new MusterError(
      "invalid",
      `${name} is a database, but not AuricIDE's: it has no table pm_tickets.${advice}`,
    );
  }
  const parts = partsIn(tables, incoming);
  addGoals(tables, parts, incoming);
  addTickets(tables, parts, incoming);
  addRequirements(tables, parts, incoming);
  parts.noteOrphans();
  for (const table of tables.leftOver()) {
    if (table === "kv_store")
      incoming.notes.add("The table kv_store is never read, since it can hold API keys");
    else if (table !== "_migrations")
      incoming.notes.add("A table has no place in the record, and was left out", table);
  }
  return incoming;
}

import { eq } from "drizzle-orm";
import type { Check } from "../../../shared/check.ts";
import type { Decision } from "../../../shared/record.ts";
import { headline } from "../../../shared/text.ts";
import type { Ticket } from "../../../shared/ticket.ts";
import { GOAL_LIMIT, goalLength, goalText } from "../../../shared/wave/wave-goal.ts";
import { phasesOf } from "../../../shared/wave/wave-graph.ts";
import type { PlanRow, WavePlan } from "../../../shared/wave/wave-plan.ts";
import type { TicketSelection } from "../../../shared/wave/wave-source.ts";
import type { Project } from "../../agents/project.ts";
import { projectConfig } from "../../config/settings.ts";
import { listItems } from "../../record/item-queries.ts";
import { getTicket } from "../../record/ticket-queries.ts";
import type { Db } from "../../store/database.ts";
import { present } from "../../store/ids.ts";
import { decisions } from "../../store/tables/project-tables.ts";

const lines = (entries: string[]) => entries.map((entry) => `- ${entry}`).join("\n") || undefined;

/** Each once, and after those that it depends on. */
function inOrder(db: Db, prefixes: string[]) {
  const byId = new Map(prefixes.map((prefix) => getTicket(db, prefix)).map((ticket) => [ticket.id, ticket]));
  const ids = new Set([...phasesOf([...byId.values()]).flat(), ...byId.keys()]);
  return [...ids].map((id) => present(byId.get(id)));
}

function rowOf(ticket: Ticket, made: Decision[], rowIds: Map<string, string>): PlanRow {
  const { id, title, description, criteria, paths, dependsOn } = ticket;
  const rejected = made.filter(({ kind }) => kind === "rejected");
  return {
    id: present(rowIds.get(id)),
    title,
    ticket: id,
    paths: paths.length > 0 ? paths : undefined,
    dependsOn: dependsOn.flatMap((other) => rowIds.get(other) ?? []),
    goal: {
      outcome: title,
      context: description.trim() || undefined,
      constraints: lines(rejected.map((approach) => `Rejected: ${approach.title} (${approach.reason})`)),
      behaviour: lines(criteria),
    },
  };
}

/** A row's agents get its ticket whole, so a description that does not fit is pointed to, and not cut. */
function fitted(plan: WavePlan, row: PlanRow, checks: Check[]): PlanRow {
  if (!row.goal.context || goalLength(goalText(plan, row, checks)) < GOAL_LIMIT) return row;
  const context = "The ticket's description, which is too long to repeat here. Read all of it.";
  return { ...row, goal: { ...row.goal, context } };
}

function nameFor([first, ...others]: Ticket[]) {
  const title = headline(first?.title ?? "", 60);
  return others.length > 0 ? `${title}, and ${others.length} more` : title;
}

/** A row for each ticket, with review and without authorization. */
export function planFromTickets(project: Project, selection: TicketSelection): WavePlan {
  const { checks } = projectConfig(project);
  const plan = project.store.read((db): WavePlan => {
    const tickets = inOrder(db, selection.tickets);
    const rowIds = new Map(tickets.map(({ id }, at) => [id, `P${at + 1}`]));
    const parts = tickets.map((ticket) => {
      const made = listItems(db, "decision", eq(decisions.ticket, ticket.id));
      return { row: rowOf(ticket, made, rowIds), decided: made.filter(({ kind }) => kind === "decided") };
    });
    return {
      name: selection.name ?? nameFor(tickets),
      combo: "Reviewed change",
      decisions: parts.flatMap(({ row, decided }) =>
        decided.map(({ id, title, reason }) => ({ id, question: title, answer: reason, rows: [row.id] })),
      ),
      rows: parts.map(({ row }) => row),
    };
  });
  return { ...plan, rows: plan.rows.map((row) => fitted(plan, row, checks)) };
}

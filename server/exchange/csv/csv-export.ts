import { PRIORITY_LABELS, STATUS_LABELS, TicketStatus } from "../../../shared/ticket.ts";
import type { Db } from "../../store/database.ts";
import { asList } from "../incoming.ts";
import type { Item } from "../items.ts";
import { inBoardOrder, liveItemsOf } from "../queries.ts";
import { joinNames, writeTable } from "./csv-table.ts";

/** The tickets, one in each row. */
export function writeCsv(db: Db) {
  const tickets = inBoardOrder(liveItemsOf(db, "ticket"), TicketStatus.options);
  const titles = new Map(
    [...liveItemsOf(db, "epic"), ...liveItemsOf(db, "goal"), ...tickets].map(({ id, title }) => [id, title]),
  );
  const columns: Record<string, (ticket: Item["ticket"]) => string | null | undefined> = {
    ID: ({ id }) => id,
    Title: ({ title }) => title,
    Status: ({ status }) => STATUS_LABELS[status],
    Priority: ({ priority }) => PRIORITY_LABELS[priority],
    Labels: ({ labels }) => joinNames(labels),
    Assignee: ({ assignee }) => assignee,
    "Due date": ({ dueDate }) => dueDate,
    Epic: ({ epic }) => epic && titles.get(epic),
    Goal: ({ goal }) => goal && titles.get(goal),
    "Depends on": ({ dependsOn }) => joinNames(dependsOn.filter((id) => titles.has(id))),
    Description: ({ description }) => description,
    Criteria: ({ criteria }) => asList(criteria),
    Paths: ({ paths }) => joinNames(paths),
    Supervised: ({ supervised }) => (supervised ? "yes" : "no"),
    "Linked issue": ({ issue }) => issue,
    Created: ({ createdAt }) => new Date(createdAt).toISOString(),
  };
  const cells = Object.values(columns);
  return writeTable([
    Object.keys(columns),
    ...tickets.map((ticket) => cells.map((cell) => cell(ticket) ?? "")),
  ]);
}

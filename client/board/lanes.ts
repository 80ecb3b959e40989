import type { TicketCard, TicketStatus } from "../../shared/ticket.ts";

export type Grouping = "epic" | "goal";

/** The ids of a swimlane's tickets, by column. The lane of tickets with no epic or goal has the id "". */
type Lane = { id: string; title: string; size: number; cells: Record<TicketStatus, string[]> };

/** A position on the board. `index` may be one past a cell's last card. */
export type Place = { lane: string; status: TicketStatus; index: number };

const emptyLane = ({ id, title }: { id: string; title: string }): Lane => ({
  id,
  title,
  size: 0,
  cells: { backlog: [], ready: [], in_progress: [], in_review: [], done: [], discarded: [] },
});

export const byRank = (a: TicketCard, b: TicketCard) =>
  (a.rank === b.rank ? a.id < b.id : a.rank < b.rank) ? -1 : 1;

/** Deals tickets into lanes, and keeps their order. Without a grouping, one lane has them all. */
export function lanesOf(
  tickets: TicketCard[],
  by: Grouping | undefined,
  groups: { id: string; title: string }[],
) {
  const rest = emptyLane({ id: "", title: `No ${by}` });
  const lanes = new Map(groups.map((group) => [group.id, emptyLane(group)])).set("", rest);
  for (const ticket of tickets) {
    const lane = (by && lanes.get(ticket[by] ?? "")) ?? rest;
    lane.cells[ticket.status].push(ticket.id);
    lane.size++;
  }
  return lanes;
}

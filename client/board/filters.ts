import { CLOSED_STATUSES, type TicketCard } from "../../shared/ticket.ts";

export const FACETS = {
  blocked: "Blocked",
  priority: "Priority",
  owner: "Owner",
  label: "Label",
  goal: "Goal",
  epic: "Epic",
};
export type Facet = keyof typeof FACETS;
export const FACET_NAMES = Object.keys(FACETS) as Facet[];

/** As a filter's value: the field is empty. */
export const NONE = "-";
/** As an owner: any agent or run. */
export const CLAIMED = "*";

type Lookups = {
  ticket(id: string): TicketCard | undefined;
  /** A goal and the goals above it. */
  lineage(goal: string): string[];
  hasEpic(id: string): boolean;
  /** What the server's full-text search found. */
  found: ReadonlySet<string>;
};

export const isClosed = ({ status }: Pick<TicketCard, "status">) => CLOSED_STATUSES.includes(status);

export const blockersOf = (ticket: TicketCard, get: Lookups["ticket"]) =>
  isClosed(ticket) ? [] : ticket.dependsOn.flatMap((id) => get(id) ?? []).filter((other) => !isClosed(other));

function valuesOf(facet: Facet, ticket: TicketCard, lookups: Lookups): string[] {
  switch (facet) {
    case "blocked":
      return [blockersOf(ticket, lookups.ticket).length > 0 ? "yes" : "no"];
    case "priority":
      return [ticket.priority];
    case "owner":
      return [ticket.owner && CLAIMED, ticket.owner, ticket.assignee].flatMap((value) => value ?? []);
    case "label":
      return ticket.labels;
    case "goal":
      return ticket.goal ? lookups.lineage(ticket.goal) : [];
    case "epic":
      return ticket.epic && lookups.hasEpic(ticket.epic) ? [ticket.epic] : [];
  }
}

/** A ticket passes if it has the text, and one of the wanted values of every facet. */
export function filterFrom(query: URLSearchParams, lookups: Lookups) {
  const words = (query.get("q") ?? "").toLowerCase().split(/\s+/).filter(Boolean);
  const wanted = FACET_NAMES.filter((facet) => query.has(facet)).map((facet) => ({
    facet,
    values: query.getAll(facet),
  }));
  const hasText = ({ id, title }: TicketCard) =>
    words.every((word) => id.startsWith(word) || title.toLowerCase().includes(word)) || lookups.found.has(id);

  return (ticket: TicketCard) =>
    hasText(ticket) &&
    wanted.every(({ facet, values }) => {
      const own = valuesOf(facet, ticket, lookups);
      return own.length > 0 ? own.some((value) => values.includes(value)) : values.includes(NONE);
    });
}

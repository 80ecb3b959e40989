import type { Agent } from "./agent.ts";
import type { Attention, Finish } from "./attention.ts";
import type { Loss } from "./exchange.ts";
import type { TicketPull } from "./pull.ts";
import type { Decision, Epic, Goal, Proposal, Requirement, TestCase } from "./record.ts";
import type { RequestSummary } from "./request/request.ts";
import type { RunSummary } from "./run.ts";
import type { TicketCard } from "./ticket.ts";
import type { WaveSummary } from "./wave/wave.ts";

export type ProjectSummary = {
  id: string;
  name: string;
  path: string;
  /** Why it could not be opened. */
  error?: string;
  /** Set where the reason is a record that is missing or damaged. */
  loss?: Loss;
};

/** A change also brings the rows that it deleted, with their `deletedAt`. */
export type ProjectRows = {
  tickets: TicketCard[];
  goals: Goal[];
  epics: Epic[];
  requirements: Requirement[];
  testCases: TestCase[];
  decisions: Decision[];
  /** At first only the open ones. */
  proposals: Proposal[];
  agents: Agent[];
  runs: RunSummary[];
  waves: WaveSummary[];
  requests: RequestSummary[];
  /** Oldest first. */
  pulls: TicketPull[];
};

/** What an open page is sent: everything once, and then what changes. */
export type PageEvent =
  | { type: "projects"; projects: ProjectSummary[] }
  | { type: "attention"; items: Attention[]; finishes: Finish[] }
  | { type: "snapshot"; rows: ProjectRows; hasMore: boolean }
  /** A large board follows its snapshot in parts, between which changes may come. */
  | { type: "more-tickets"; tickets: TicketCard[]; hasMore: boolean }
  | { type: "changes"; rows: ProjectRows }
  | { type: "catalog" };

/** A browser cannot set headers on a WebSocket, so its token travels as a second subprotocol. */
export const SOCKET_PROTOCOL = "muster";

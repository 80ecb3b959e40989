import { batch, createEffect, createMemo, createSignal } from "solid-js";
import { createStore, reconcile } from "solid-js/store";
import type { Agent } from "../../shared/agent.ts";
import { answerOf } from "../../shared/answer.ts";
import { type Attention, eventOf, type Finish } from "../../shared/attention.ts";
import { groupBy } from "../../shared/collections.ts";
import type { Catalog } from "../../shared/config.ts";
import type { PageEvent, ProjectRows, ProjectSummary } from "../../shared/project.ts";
import type { TicketPull } from "../../shared/pull.ts";
import type { Decision, Epic, Goal, Proposal, Requirement, TestCase } from "../../shared/record.ts";
import type { RequestSummary } from "../../shared/request/request.ts";
import type { RunSummary } from "../../shared/run.ts";
import type { TicketCard } from "../../shared/ticket.ts";
import type { WaveSummary } from "../../shared/wave/wave.ts";
import { api } from "./client.ts";
import { followEvents } from "./events.ts";
import { createRows, type RecordRow, type Rows } from "./rows.ts";
import { createTable } from "./table.ts";

/** Every card and tile asks for its own, among months of agents and runs. */
function findBy<Row>(field: keyof Row, rows: () => Row[]) {
  const groups = createMemo(() => groupBy(rows(), (row): unknown => row[field]));
  return (id: string) => groups().get(id) ?? [];
}

const byEvent = <Item extends Attention | Finish>(items: Item[]) =>
  reconcile(items.map((item) => ({ ...item, id: eventOf(item) })));

export type Fleet = ReturnType<typeof createFleet>;

/** The page's live copy of what the server knows: every project in brief, and one in full. */
export function createFleet(project?: string) {
  const [projects, setProjects] = createSignal<ProjectSummary[]>();
  const [attention, setAttention] = createStore<(Attention & { id: string })[]>([]);
  const [finishes, setFinishes] = createStore<(Finish & { id: string })[]>([]);
  const [hasAttention, setHasAttention] = createSignal(false);
  const [catalog, setCatalog] = createSignal<Catalog>();
  const [isLoaded, setLoaded] = createSignal(false);
  const [hasTickets, setHasTickets] = createSignal(false);
  const tickets = createRows<TicketCard>();
  const record = {
    goals: createRows<Goal>(),
    epics: createRows<Epic>(),
    requirements: createRows<Requirement>(),
    testCases: createRows<TestCase>(),
    decisions: createRows<Decision>(),
    proposals: createRows<Proposal>(),
  };
  const agents = createTable<Agent>("usage");
  const runs = createTable<RunSummary>();
  const waves = createTable<WaveSummary>();
  const requests = createTable<RequestSummary>();
  const pulls = createTable<TicketPull>();
  // A ticket's latest wins.
  const pullsByTicket = createMemo(() => new Map(pulls.all().map((pull) => [pull.ticket, pull])));

  const catalogRequests = { sent: 0, shown: 0 };
  async function refreshCatalog() {
    const request = ++catalogRequests.sent;
    const answer = await answerOf(
      project ? api.projects[":project"].catalog.$get({ param: { project } }) : api.catalog.$get(),
    );
    if (request < catalogRequests.shown) return;
    catalogRequests.shown = request;
    setCatalog(answer);
  }
  // It fails when the server or the project is away, which the page says in its own place.
  const refreshQuietly = () => void refreshCatalog().catch(() => {});

  function toRecord(how: "put" | "reset", rows: ProjectRows) {
    for (const name of Object.keys(record) as (keyof typeof record)[])
      (record[name] as unknown as Rows<RecordRow>)[how](rows[name]);
  }

  /** The tickets since the latest snapshot, while more are to come. The board shows them only when it is whole. */
  let arriving: TicketCard[][] | undefined;
  function addPart(part: TicketCard[], hasMore: boolean) {
    arriving?.push(part);
    if (hasMore || !arriving) return;
    tickets.reset(arriving.flat());
    arriving = undefined;
    setHasTickets(true);
  }

  function putRows(rows: ProjectRows) {
    arriving?.push(rows.tickets);
    tickets.put(rows.tickets);
    toRecord("put", rows);
    for (const row of rows.agents) agents.put(row);
    for (const row of rows.runs) runs.put(row);
    for (const row of rows.waves) waves.put(row);
    for (const row of rows.requests) requests.put(row);
    for (const row of rows.pulls) pulls.put(row);
  }

  function receive(event: PageEvent) {
    switch (event.type) {
      case "projects":
        return setProjects(event.projects);
      case "attention":
        setAttention(byEvent(event.items));
        setFinishes(byEvent(event.finishes));
        return setHasAttention(true);
      case "snapshot":
        arriving = [];
        addPart(event.rows.tickets, event.hasMore);
        toRecord("reset", event.rows);
        agents.reset(event.rows.agents);
        runs.reset(event.rows.runs);
        waves.reset(event.rows.waves);
        requests.reset(event.rows.requests);
        pulls.reset(event.rows.pulls);
        return setLoaded(true);
      case "more-tickets":
        return addPart(event.tickets, event.hasMore);
      case "changes":
        return putRows(event.rows);
      case "catalog":
        return refreshQuietly();
    }
  }

  const { connection, reconnect } = followEvents(project, (event) => batch(() => receive(event)));
  createEffect(() => connection() === "online" && refreshQuietly());

  return {
    projects,
    attention,
    finishes,
    unreadAgents: createMemo(() => new Set(finishes.map(({ agent }) => agent))),
    hasAttention,
    tickets,
    hasTickets,
    ...record,
    agents,
    runs,
    waves,
    requests,
    isLoaded,
    connection,
    reconnect,
    catalog,
    refreshCatalog,
    pullOf: (ticket: string) => pullsByTicket().get(ticket),
    // These give plain rows.
    liveAgents: createMemo(() => agents.plain().filter(({ alive }) => alive)),
    agentsOn: findBy("ticket", agents.plain),
    heirsOf: findBy("continues", agents.plain),
    runsOn: findBy("ticket", runs.plain),
    provider: (id: string | undefined) => catalog()?.providers.find((provider) => provider.id === id),
  };
}

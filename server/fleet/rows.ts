import type { Entity, RecordEntity } from "../../shared/history.ts";
import type { ProjectRows } from "../../shared/project.ts";
import { listAgents } from "../agents/queries.ts";
import { listRequests, requestsOfEvents } from "../intake/view.ts";
import { itemsById, type ListedKind, listItems, openProposals } from "../record/item-queries.ts";
import { idsLinkingTo } from "../record/links.ts";
import { ticketPulls } from "../record/pulls.ts";
import { agentsOfResults } from "../record/results.ts";
import { ticketCards } from "../record/ticket-queries.ts";
import { runsOfAttempts } from "../runs/queries.ts";
import { listRuns } from "../runs/view.ts";
import type { Db } from "../store/database.ts";
import { changedSince, deletedOrRestoredSince } from "../store/history.ts";
import { rowsById } from "../waves/queries.ts";
import { listWaves } from "../waves/view.ts";
import { wavesShowing } from "../waves/waves-showing.ts";

export const allButTickets = (db: Db): Omit<ProjectRows, "tickets"> => ({
  goals: listItems(db, "goal"),
  epics: listItems(db, "epic"),
  requirements: listItems(db, "requirement"),
  testCases: listItems(db, "testCase"),
  decisions: listItems(db, "decision"),
  proposals: openProposals(db),
  agents: listAgents(db),
  runs: listRuns(db),
  waves: listWaves(db),
  requests: listRequests(db),
  pulls: ticketPulls(db),
});

/** The present state of everything that the history has touched since `seq`, up to `last`. */
export function rowsChangedSince(db: Db, seq: number, last: number): ProjectRows {
  const changes = changedSince(db, seq, last);
  const toggled = deletedOrRestoredSince(db, seq, last);
  const ids = (entity: Entity) => changes.filter((change) => change.entity === entity).map(({ id }) => id);
  const affected = (kind: RecordEntity) => [...ids(kind), ...idsLinkingTo(db, kind, toggled)];
  const items = <K extends ListedKind>(kind: K) => itemsById(db, kind, affected(kind));
  const commented = itemsById(db, "comment", ids("comment")).map(({ ticket }) => ticket);
  return {
    tickets: ticketCards(db, [...affected("ticket"), ...commented]),
    goals: items("goal"),
    epics: items("epic"),
    requirements: items("requirement"),
    testCases: items("testCase"),
    decisions: items("decision"),
    proposals: items("proposal"),
    agents: listAgents(db, [...ids("agent"), ...agentsOfResults(db, ids("result"))]),
    runs: listRuns(db, [...ids("run"), ...runsOfAttempts(db, ids("attempt"))]),
    waves: listWaves(db, [
      ...ids("wave"),
      ...rowsById(db, ids("waveRow")).map(({ wave }) => wave),
      ...wavesShowing(db, ids),
    ]),
    requests: listRequests(db, [...ids("request"), ...requestsOfEvents(db, ids("requestEvent"))]),
    pulls: ticketPulls(db, ids("pull")),
  };
}

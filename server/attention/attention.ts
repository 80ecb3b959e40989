import { and, eq, inArray, isNotNull, isNull, or } from "drizzle-orm";
import { QueryBuilder } from "drizzle-orm/sqlite-core";
import { ATTENTION_KINDS, type Attention, type Subject } from "../../shared/attention.ts";
import type { Result } from "../../shared/result.ts";
import { type AgentRow, agentRow, polled } from "../agents/queries.ts";
import { describeResult, stillStands } from "../agents/state.ts";
import { storedRequest } from "../intake/queries.ts";
import { getItem } from "../record/item-queries.ts";
import { latestResults } from "../record/results.ts";
import { runRow } from "../runs/queries.ts";
import type { Db } from "../store/database.ts";
import type { Writer } from "../store/history.ts";
import { agents, results } from "../store/tables/project-tables.ts";
import { proposalsIn } from "./proposals.ts";
import { requestItems } from "./requests.ts";
import { runsIn } from "./runs.ts";
import { dismissInWave, wavesIn } from "./waves.ts";

type Item = Omit<Attention, "project">;

function ofAgent(agent: AgentRow, result: Result | undefined): Item | undefined {
  const about = { agent: agent.id, name: agent.name };
  const fromState = (kind: Item["kind"]) => ({
    ...about,
    kind,
    since: agent.since,
    reason: agent.reason ?? "",
  });
  if ((agent.stoppedBy && agent.stoppedBy !== "budget") || agent.retryAt !== null) return undefined;
  if (agent.state === "error" || agent.state === "interrupted") return fromState("error");
  if (agent.state === "needs-input") return fromState("input");
  if (agent.state === "stalled") return fromState("stalled");
  if (!result || result.status === "done" || !stillStands(result, agent)) return undefined;
  return {
    ...about,
    kind: result.status === "blocked" ? "input" : "error",
    since: result.at,
    reason: describeResult(result),
  };
}

const ofWarning = ({ id, name, warning, warnedAt }: AgentRow): Item => ({
  kind: "input",
  agent: id,
  name,
  since: warnedAt ?? 0,
  reason: warning ?? "",
});

const gaveUp = new QueryBuilder()
  .select({ agent: results.agent })
  .from(results)
  .where(inArray(results.status, ["blocked", "failed"]));
const troubled = or(
  inArray(agents.state, ["error", "interrupted", "needs-input", "stalled"]),
  inArray(agents.id, gaveUp),
);
const troubledLoneAgents = polled(and(isNull(agents.run), troubled));
const warnedAgents = polled(and(eq(agents.alive, true), isNotNull(agents.warning), isNull(agents.stoppedBy)));

/** What needs a person in one project. A step's agent speaks through its run. */
export function attentionIn(db: Db): Item[] {
  const lone = troubledLoneAgents(db);
  const reported = latestResults(
    db,
    lone.map(({ id }) => id),
  );
  const items = [
    ...lone.flatMap((agent) => {
      const item = ofAgent(agent, reported.get(agent.id));
      return item && item.since > (agent.dismissedAt ?? 0) ? item : [];
    }),
    ...runsIn(db),
  ];
  const warned = warnedAgents(db).filter(
    ({ id, warnedAt, dismissedAt }) =>
      (warnedAt ?? 0) > (dismissedAt ?? 0) && !items.some(({ agent }) => agent === id),
  );
  return [...items, ...warned.map(ofWarning), ...wavesIn(db), ...requestItems(db), ...proposalsIn(db)];
}

/** Errors, then input, then stalled; the longest wait first. */
export const byUrgency = (a: Item, b: Item) =>
  ATTENTION_KINDS.indexOf(a.kind) - ATTENTION_KINDS.indexOf(b.kind) || a.since - b.since;

/** Takes an item off the list until something new happens to it. */
export function dismiss(writer: Writer, item: Subject) {
  const fields = { dismissedAt: writer.now };
  if (item.proposal) writer.update("proposal", getItem(writer.db, "proposal", item.proposal), fields);
  else if (item.request) writer.update("request", storedRequest(writer.db, item.request), fields);
  else if (item.run) writer.update("run", runRow(writer.db, item.run), fields);
  else if (item.wave) dismissInWave(writer, item.wave, item.row);
  else if (item.agent) writer.update("agent", agentRow(writer.db, item.agent), fields);
}

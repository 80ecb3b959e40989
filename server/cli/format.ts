import { type Agent, describeExit } from "../../shared/agent.ts";
import type { Attention } from "../../shared/attention.ts";
import type { ProviderSummary } from "../../shared/provider.ts";
import { BUDGET_PARTS, type Limits } from "../../shared/settings.ts";
import { headline } from "../../shared/text.ts";
import {
  describeCost,
  describeTokens,
  describeUsage,
  describeWork,
  type Usage,
  type UsageReport,
} from "../../shared/usage.ts";

type Cell = string | number | null | undefined;

// Longer than the page's four characters, so that a copied id is hardly ever ambiguous.
export const brief = (id: string | null | undefined) => id?.slice(0, 8);

export function columns(rows: Cell[][]) {
  const cells = rows.map((row) => row.map((cell) => String(cell ?? "").replace(/(?<!\s)\s*\n\s*/g, " ")));
  const widths = (cells[0] ?? []).map((_, at) =>
    cells.reduce((most, row) => Math.max(most, row[at]?.length ?? 0), 0),
  );
  return cells
    .map((row) =>
      row
        .map((cell, at) => (at < row.length - 1 ? cell.padEnd(widths[at] ?? 0) : cell))
        .join("  ")
        .trimEnd(),
    )
    .join("\n");
}

export const table = (head: string[], rows: Cell[][], empty: string) =>
  rows.length > 0 ? columns([head, ...rows]) : empty;

export const fields = (named: Record<string, Cell>) =>
  columns(Object.entries(named).filter(([, value]) => value != null && value !== ""));

export const agentList = (agents: Agent[]) =>
  table(
    ["ID", "STATE", "EXIT", "PROVIDER", "NAME"],
    agents.map((agent) => [
      brief(agent.id),
      agent.state,
      agent.signal ?? agent.exitCode,
      agent.provider,
      agent.name,
    ]),
    'No agents. Start one with "muster agent start --provider ID PROMPT".',
  );

export function agentDetails(agent: Agent) {
  const { id, name, state, reason, provider, model, mode, pid, cwd, ticket, run, result } = agent;
  const reported = result && `${result.status}: ${headline(result.summary)}`;
  return fields({
    id,
    name,
    state,
    reason,
    ended: describeExit(agent),
    reported,
    warning: agent.warning,
    retry: agent.retryAt && new Date(agent.retryAt).toLocaleString(),
    usage: agent.usage && describeUsage(agent.usage),
    provider,
    model,
    mode,
    branch: agent.branch,
    note: agent.notes?.join(" "),
    pid,
    cwd,
    ticket,
    run,
  });
}

export const providerList = (providers: ProviderSummary[]) =>
  table(
    ["ID", "NAME", "STATE"],
    providers.map(({ id, name, error, path, version }) => [
      id,
      name,
      error ?? [version, path].filter(Boolean).join(" at "),
    ]),
    "No providers.",
  );

const SUBJECTS = ["agent", "run", "wave", "request", "proposal"] as const;

export const attentionList = (items: Attention[]) =>
  table(
    ["KIND", "ABOUT", "NAME", "REASON"],
    items.map((item) => [
      item.kind,
      SUBJECTS.flatMap((kind) => (item[kind] ? `${kind} ${brief(item[kind])}` : [])).join(", "),
      headline(item.name, 40),
      item.reason,
    ]),
    "Nothing needs you.",
  );

export function usageTables({ days, tickets, agents }: UsageReport) {
  const part = (head: string, rows: [string, Usage][]) =>
    rows.length > 0 &&
    columns([
      [head, "TOKENS", "COST", "WORKED"],
      ...rows.map(([name, usage]) => [name, describeTokens(usage), describeCost(usage), describeWork(usage)]),
    ]);
  const parts = [
    part(
      "DAY",
      days.map((usage) => [usage.day, usage]),
    ),
    part(
      "TICKET",
      tickets.map((usage) => [`${brief(usage.ticket)} ${headline(usage.title, 40)}`, usage]),
    ),
    part(
      "AGENT",
      agents.map((usage) => [`${brief(usage.agent)} ${headline(usage.name, 40)}`, usage]),
    ),
  ];
  return parts.filter(Boolean).join("\n\n") || "No agent has worked in this project yet.";
}

export const settingsDetails = ({ maxAgents, agentBudget, dayBudget }: Limits) =>
  columns([
    ["max-agents", maxAgents],
    ...Object.entries({ agent: agentBudget, day: dayBudget }).flatMap(([scope, budget]) =>
      BUDGET_PARTS.map((part) => [`${scope}-${part}`, budget[part] ?? "none"]),
    ),
  ]);

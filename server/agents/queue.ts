import { isAtWork } from "../../shared/agent.ts";
import { counted, timeOf } from "../../shared/text.ts";
import type { Places } from "./project.ts";
import type { AgentRow } from "./queries.ts";

// How long a usage limit holds the queue when the CLI names no time.
const UNNAMED_HOLD_MS = 15 * 60_000;

type Conditions = {
  maxAgents: number;
  /** Agents that have met a usage limit, live or ended. */
  limited: Pick<AgentRow, "provider" | "limit">[];
  /** Why nothing may start, if that is so. */
  halted?: string;
  now: number;
};

export const heldUntil = (limit: AgentRow["limit"]) =>
  limit ? (limit.resetsAt ?? limit.at + UNNAMED_HOLD_MS) : 0;

const noPlace = (maxAgents: number) =>
  `Waits for a place: the limit is ${counted(maxAgents, "agent")} at once`;

/** Those in the queue have the first claim. */
export function placesAmong(
  live: AgentRow[],
  { maxAgents, halted }: Pick<Conditions, "maxAgents" | "halted">,
): Places {
  if (halted) return { free: 0, why: halted, isOpening: false };
  const taking = live.filter(({ isShell }) => !isShell);
  return { free: maxAgents - taking.length, why: noPlace(maxAgents), isOpening: taking.some(isAtWork) };
}

/** Why each queued agent must wait, first come first served. One that is not named may start. */
export function whyWaiting(live: AgentRow[], { maxAgents, limited, halted, now }: Conditions) {
  const reasons = new Map<string, string>();
  const queued = live.filter(({ state }) => state === "queued").sort((a, b) => a.launchedAt - b.launchedAt);
  let running = live.filter(({ state, isShell }) => state !== "queued" && !isShell).length;

  function reasonFor({ isShell, skipsQueue, provider, continues }: AgentRow) {
    if (live.some(({ id }) => id === continues)) return "Waits for the agent that it continues to end";
    if (isShell) return undefined;
    if (halted || skipsQueue) return halted;
    const until = Math.max(
      ...limited.filter((row) => row.provider === provider).map(({ limit }) => heldUntil(limit)),
    );
    if (until > now) return `Held by a usage limit until ${timeOf(until)}`;
    return running >= maxAgents ? noPlace(maxAgents) : undefined;
  }

  for (const row of queued) {
    const reason = reasonFor(row);
    if (reason) reasons.set(row.id, reason);
    // One that continues another keeps that one's place.
    if (!row.isShell && (!reason || row.continues)) running++;
  }
  return reasons;
}

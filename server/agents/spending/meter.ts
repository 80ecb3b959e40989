import { isAtWork } from "../../../shared/agent.ts";
import { MUSTER } from "../../../shared/history.ts";
import type { Provider } from "../../../shared/provider.ts";
import { readConversation } from "../../providers/conversation.ts";
import type { Project } from "../project.ts";
import { type AgentRow, agentRow } from "../queries.ts";
import { MAX_GAP_MS } from "../sleep.ts";
import { addSpent } from "./usage.ts";

const READ_MS = { atWork: 2000, resting: 10_000 };

/** Copies what one agent's CLI has recorded of its conversation, and counts the time that it works. */
export function createMeter(project: Project, provider: Provider | undefined, now: number) {
  let [lookedAt, readAt, workMs] = [now, now, 0];
  let isReading = false;

  /** True if the conversation has grown. */
  async function read(row: AgentRow, reported: Record<string, string>) {
    const { id, cwd } = row;
    const env = await project.environment();
    const found =
      provider &&
      (await readConversation(provider, {
        id,
        cwd,

        env,
        reported,
        session: row.session ?? undefined,
      }));
    const { session = row.session, tokens, dollars, isEstimate } = found ?? {};
    const hasGrown = (tokens ?? 0) > (row.counted.tokens ?? 0) || (dollars ?? 0) > (row.counted.dollars ?? 0);
    if (!hasGrown && session === row.session && workMs === 0) return false;

    await project.store.write(MUSTER, (writer) => {
      const fresh = agentRow(writer.db, id);
      if (fresh.attempt !== row.attempt) return;
      // Totals start again with each new conversation.
      const counted = fresh.session === null || fresh.session === session ? fresh.counted : {};
      const more = (total?: number, before = 0) =>
        total === undefined ? undefined : Math.max(0, total - before);
      const spent = { tokens: more(tokens, counted.tokens), dollars: more(dollars, counted.dollars) };
      addSpent(writer.db, id, writer.now, { ...spent, isEstimate, workMs });
      workMs = 0;
      const total = (key: keyof typeof spent) => (counted[key] ?? 0) + (spent[key] ?? 0);
      writer.update("agent", fresh, {
        session,
        counted: { tokens: total("tokens"), dollars: total("dollars") },
      });
    });
    return hasGrown;
  }

  return {
    read,
    /** Reads when that is due. */
    async tick(row: AgentRow, reported: Record<string, string>, at: number) {
      if (isAtWork(row)) workMs += Math.min(at - lookedAt, MAX_GAP_MS);
      lookedAt = at;
      const isDue = row.since > readAt || at - readAt >= (isAtWork(row) ? READ_MS.atWork : READ_MS.resting);
      if (!isDue || isReading) return false;
      [readAt, isReading] = [at, true];
      return read(row, reported).finally(() => {
        isReading = false;
      });
    },
  };
}

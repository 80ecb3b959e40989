import { isAtWork } from "../../shared/agent.ts";
import { messageOf } from "../../shared/error.ts";
import { MUSTER } from "../../shared/history.ts";
import { addUsage, NO_USAGE } from "../../shared/usage.ts";
import type { Project } from "../agents/project.ts";
import { type AgentRow, agentRow, limitedAgentRows, liveAgentRows } from "../agents/queries.ts";
import { placesAmong, whyWaiting } from "../agents/queue.ts";
import { budgetStanding } from "../agents/spending/budgets.ts";
import { usageOfAgents, usageOnDay } from "../agents/spending/usage.ts";
import { syncAgent } from "../agents/sync.ts";
import { userSettings } from "../config/settings.ts";
import { retryAgent } from "../runs/steering/carry-on.ts";
import type { Db } from "../store/database.ts";
import { latestSeq } from "../store/history.ts";

const CHECK_MS = 500;
// While nothing waits or spends and nothing is written, only an edit of the settings can matter.
const REST_MS = 3000;

/** Applies what holds across projects: the queue, budgets, and retries after a usage limit. */
export function createGovernor(home: string, projects: () => Project[], onError: (error: unknown) => void) {
  let timer: NodeJS.Timeout | undefined;
  let rest: { written: string; since: number } | undefined;
  const busy = new Set<string>();

  /** A project whose record cannot be read counts for nothing, and holds up no other. */
  const inAll = <T>(query: (db: Db) => T[]) =>
    projects().flatMap(({ store }) => {
      try {
        return store.read(query);
      } catch (error) {
        onError(error);
        return [];
      }
    });
  const today = (now = Date.now()) => inAll((db) => [usageOnDay(db, now)]).reduce(addUsage, NO_USAGE);

  function limits() {
    const settings = userSettings(home);
    const day = budgetStanding(settings, NO_USAGE, today());
    // Settings that cannot be read may hold a budget.
    const halted =
      settings.error ?? (day?.isSpent ? `Held: ${day.words.replace("Has", "Muster has")}` : undefined);
    return { ...settings, halted };
  }

  const waiting = () =>
    whyWaiting(inAll(liveAgentRows), { ...limits(), limited: inAll(limitedAgentRows), now: Date.now() });

  /** One piece of work at a time for each agent, and none that holds up another agent's. */
  function act(row: AgentRow, work: () => Promise<unknown>) {
    if (busy.has(row.id)) return;
    busy.add(row.id);
    void work()
      .catch(onError)
      .finally(() => busy.delete(row.id));
  }

  const change = (project: Project, { id }: AgentRow, fields: Partial<AgentRow>) =>
    project.store.write(MUSTER, (writer) => writer.update("agent", agentRow(writer.db, id), fields));

  function keepBudgets(project: Project, live: AgentRow[], now: number) {
    const spenders = live.filter((row) => !row.isShell && !row.stoppedBy && row.state !== "queued");
    if (spenders.length === 0) return;
    const settings = userSettings(home);
    const spent = project.store.read((db) =>
      usageOfAgents(
        db,
        spenders.map(({ id }) => id),
      ),
    );
    const day = today(now);
    for (const row of spenders) {
      const standing = budgetStanding(
        settings,
        spent.get(row.id) ?? NO_USAGE,
        isAtWork(row) || row.warning ? day : NO_USAGE,
      );
      const warning = standing?.words ?? null;
      if (standing?.isSpent && isAtWork(row)) {
        act(row, () =>
          change(project, row, { warning, stoppedBy: "budget" }).then(() => syncAgent(project, row.id)),
        );
      } else if (warning !== row.warning) act(row, () => change(project, row, { warning, warnedAt: now }));
    }
  }

  function retry(project: Project, row: AgentRow) {
    act(row, async () => {
      await change(project, row, { retryAt: null });
      await retryAgent(project, row.id).catch((error) =>
        change(project, row, {
          state: "error",
          since: Date.now(),
          reason: `The retry failed: ${messageOf(error)}`,
        }),
      );
    });
  }

  function check() {
    const now = Date.now();
    const written = inAll((db) => [latestSeq(db)]).join();
    if (rest?.written === written && Math.abs(now - rest.since) < REST_MS) return;
    rest = { written, since: now };
    let reasons: Map<string, string> | undefined;
    for (const project of projects()) {
      try {
        const live = project.store.read(liveAgentRows);
        for (const row of live.filter(({ state }) => state === "queued")) {
          reasons ??= waiting();
          if (reasons.get(row.id) !== row.reason) act(row, () => syncAgent(project, row.id));
        }
        keepBudgets(project, live, now);
        const limited = project.store.read(limitedAgentRows);
        for (const row of limited) {
          if (row.retryAt !== null && row.retryAt <= now && row.driver === project.id) retry(project, row);
        }
        const isAnyActive = live.some((row) => row.state === "queued" || (isAtWork(row) && !row.isShell));
        if (isAnyActive || limited.some(({ retryAt }) => retryAt !== null)) rest = undefined;
      } catch (error) {
        onError(error);
      }
    }
  }

  return {
    today,
    whyWaiting: (agent: string) => waiting().get(agent),
    places: () => placesAmong(inAll(liveAgentRows), limits()),
    start() {
      timer = setInterval(check, CHECK_MS);
    },
    stop: () => clearInterval(timer),
  };
}

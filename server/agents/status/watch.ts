import { isAtWork } from "../../../shared/agent.ts";
import { MUSTER } from "../../../shared/history.ts";
import { listProviders } from "../../providers/registry.ts";
import type { HostCalls } from "../../terminals/protocol.ts";
import { reportsFile } from "../launch.ts";
import type { Project } from "../project.ts";
import { type AgentRow, agentRow, promptOf } from "../queries.ts";
import { watchForSleep } from "../sleep.ts";
import { createMeter } from "../spending/meter.ts";
import { become } from "../state.ts";
import { HookReports } from "./hook-reports.ts";
import { isComputing } from "./load.ts";
import { Observer } from "./observer.ts";

const MAX_LOAD_SAMPLE_MS = 10_000;
// A screen that keeps changing asks nothing, so it is looked at less often.
const BUSY_LOOK_MS = 450;

export type Watch = ReturnType<typeof createWatch>;

/** Keeps the record of one running agent true: its state and what it has spent. */
export function createWatch(project: Project, first: AgentRow, onError: (error: unknown) => void) {
  const { id, attempt } = first;
  const provider = listProviders(project).find(({ name }) => name === first.provider)?.value;
  const hasHooks = provider?.signals === "hooks";
  const hooks = new HookReports(reportsFile(project.home, id));
  // For a server that has restarted, the turns in the file are old ones.
  if (first.turnAt !== null) hooks.read();
  let hookTurnAt = 0;
  const knownOf = (row: AgentRow) => ({
    ...row,
    reports: { ...row.reports, ...(!row.headless && hooks.reports) },
    turnAt: Math.max(row.turnAt ?? 0, hookTurnAt) || null,
  });

  const isPrompted = project.store.read((db) => promptOf(db, id)) !== "";
  const traits = {
    rules: provider?.status ?? { title: [], screen: [] },
    hasHooks,
    isPrompted,
    isShell: first.isShell,
    isHeadless: first.headless,
  };
  const observer = new Observer(traits, knownOf(first), Date.now());
  const meter = first.isShell ? undefined : createMeter(project, provider, Date.now());
  const sleptUntil = watchForSleep(Date.now());
  let [version, busyAt] = [0, 0];
  let load: { at: number; cpuMs?: number } | undefined;

  /** A command that computes in silence is making progress. */
  async function sampleLoad(host: HostCalls, row: AgentRow, now: number) {
    const before = load;
    const sample: typeof load = { at: now };
    load = sample;
    sample.cpuMs = await host.commandLoad(id, row.isShell ? "all" : (row.turnAt ?? 0));
    const used = sample.cpuMs - (before?.cpuMs ?? sample.cpuMs);
    if (before && isComputing(used, now - before.at)) observer.progressAt = Date.now();
  }

  function changesTo(row: AgentRow, now: number, stallMs: number) {
    const known = knownOf(row);
    const { state, reason, dialog } = observer.judge(known, now, stallMs);
    const turnAt = observer.turnOf(known);
    const hasSpoken = row.hasSpoken || observer.hasSpoken(known);
    const isSame =
      state === row.state && reason === row.reason && dialog === row.dialog && turnAt === row.turnAt;
    return isSame && hasSpoken === row.hasSpoken
      ? undefined
      : { ...become(row, state, now, reason), dialog, turnAt, hasSpoken };
  }

  return {
    attempt,
    /** Counts the last of what an ended agent has spent. */
    async finish(row: AgentRow) {
      hooks.read();
      if (row.pid !== null && row.driver === project.id) await meter?.read(row, hooks.fields);
      await project.store.write(MUSTER, (writer) => {
        const fresh = agentRow(writer.db, id);
        if (!fresh.alive) writer.update("agent", fresh, { isCounted: true });
      });
    },

    async look(host: HostCalls, row: AgentRow, stallMs: number) {
      if (hooks.read()) hookTurnAt = Date.now();
      const isBusy = isAtWork(row) && Date.now() - busyAt < BUSY_LOOK_MS && observer.canWait(knownOf(row));
      const glimpse = isBusy ? null : await host.glimpse(id, version);
      const now = Date.now();
      observer.progressAt = Math.min(observer.progressAt + sleptUntil(now), now);
      if (glimpse) {
        [version, busyAt] = [glimpse.version, now];
        observer.see(glimpse, now);
      }

      const sampleMs = Math.min(stallMs / 4, MAX_LOAD_SAMPLE_MS);
      if (now - Math.max(observer.progressAt, load?.at ?? 0) >= sampleMs)
        sampleLoad(host, row, now).catch(onError);
      meter
        ?.tick(row, hooks.fields, now)
        .then((hasGrown) => {
          if (hasGrown) observer.progressAt = Date.now();
        })
        .catch(onError);

      // Reports may have come while the host was asked, so the row is read again.
      if (!changesTo(row, now, stallMs)) return;
      await project.store.write(MUSTER, (writer) => {
        const fresh = agentRow(writer.db, id);
        const changes =
          fresh.alive &&
          fresh.attempt === attempt &&
          !fresh.stoppedBy &&
          changesTo(fresh, writer.now, stallMs);
        if (changes) writer.update("agent", fresh, changes);
      });
    },
  };
}

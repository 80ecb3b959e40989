import type { Attention, Finish } from "../../shared/attention.ts";
import { MUSTER } from "../../shared/history.ts";
import type { ProjectRows } from "../../shared/project.ts";
import type { Project, Surroundings } from "../agents/project.ts";
import { liveAgentRows } from "../agents/queries.ts";
import { watchAgents } from "../agents/status/watcher.ts";
import { applyStatus, endAgent, syncAgent } from "../agents/sync.ts";
import { watchWorktrees } from "../agents/trees/watch-worktrees.ts";
import { attentionIn } from "../attention/attention.ts";
import { finishesIn } from "../attention/finishes.ts";
import type { KnownProject } from "../config/known-projects.ts";
import { type Place, watchConfig } from "../config/place.ts";
import { watchMessages } from "../intake/ask/watch-messages.ts";
import { watchExtractions } from "../intake/draft/watch-extractions.ts";
import { watchWork } from "../intake/work/watch-work.ts";
import { endDeadClaims } from "../record/claims.ts";
import { watchChecks } from "../review/checks/watch-checks.ts";
import { watchLandings } from "../review/landing/watch-landings.ts";
import { watchPulls } from "../review/pulls/watch-pulls.ts";
import { registerActions } from "../runs/actions/action.ts";
import { interruptRuns } from "../runs/engine/conclude.ts";
import { createEngine } from "../runs/engine/engine.ts";
import { latestSeq } from "../store/history.ts";
import { stateFolder } from "../store/project-folder.ts";
import { openProjectStore, type StoreOptions } from "../store/project-store.ts";
import type { TerminalStatus } from "../terminals/protocol.ts";
import { watchCarryOvers } from "../waves/carry-over/watch-carry-overs.ts";
import { watchWaves } from "../waves/pilot/pilot.ts";
import { pauseWaves } from "../waves/pilot/steer.ts";
import { WAVE_ACTIONS } from "../waves/plan/actions.ts";
import { watchSnapshots } from "../worktrees/prune-snapshots.ts";
import { lockProject } from "./project-lock.ts";
import { checkMeanwhile, isCheckedFirst } from "./record-check.ts";
import { rowsChangedSince } from "./rows.ts";

const BACK_UP_MS = 500;
const SYNC_AGAIN_MS = 1000;
// A large import reaches the pages in parts, so that terminals stay live meanwhile.
const CHANGES_AT_ONCE = 2000;

const WATCHERS = [
  watchAgents,
  watchWorktrees,
  watchChecks,
  watchLandings,
  watchPulls,
  watchCarryOvers,
  watchWaves,
  watchMessages,
  watchWork,
  watchExtractions,
  watchSnapshots,
];

registerActions(WAVE_ACTIONS);

export type ProjectListeners = {
  onRows(rows: ProjectRows): void;
  onConfig(): void;
  onError(error: unknown): void;
  /** The record has been deleted, replaced or found damaged. */
  onLost(): void;
};

export type OpenProject = Awaited<ReturnType<typeof openProject>>;

async function openBackedUp(home: string, root: string, options: StoreOptions) {
  const store = await openProjectStore(home, root, options);
  await store.backUp().catch((error) => {
    store.close();
    throw error;
  });
  return store;
}

export async function openProject(
  base: Place & Surroundings,
  { id, path }: KnownProject,
  listeners: ProjectListeners,
) {
  const lock = lockProject(base.home, path, id);
  const verify = isCheckedFirst(path);
  const store = await openBackedUp(base.home, path, { verify, onBackupError: listeners.onError }).catch(
    (error) => {
      lock.release();
      throw error;
    },
  );
  const project: Project = { ...base, id, root: path, store };
  const engine = createEngine(project, listeners.onError);
  let seen = store.read(latestSeq);
  let attention: Attention[] | undefined;
  let finishes: Finish[] | undefined;
  let pending: NodeJS.Immediate | undefined;
  let backUpTimer: NodeJS.Timeout | undefined;
  let syncTimer: NodeJS.Timeout | undefined;
  let isClosed = false;
  let stopWatchers = async () => {};
  let stopWatching: (() => unknown)[] = [];

  /** For a writer that could not, such as an agent's command in a sandbox. */
  function backUpSoon() {
    backUpTimer ??= setTimeout(() => {
      backUpTimer = undefined;
      store.backUp().catch(listeners.onError);
    }, BACK_UP_MS);
  }

  async function follow() {
    pending = undefined;
    if (!store.isAsOpened()) return listeners.onLost();
    const latest = store.read(latestSeq);
    if (latest !== seen) {
      const last = Math.min(latest, seen + CHANGES_AT_ONCE);
      const rows = store.read((db) => rowsChangedSince(db, seen, last));
      seen = last;
      if (last < latest) followSoon();
      attention = undefined;
      finishes = undefined;
      listeners.onRows(rows);
      backUpSoon();
    }
    engine.wake();
    await endDeadClaims(store);
  }

  const followSoon = () => {
    pending ??= setImmediate(() => follow().catch(listeners.onError));
  };

  /** The host tells of an exit once. What cannot be recorded, as on a full disk, is asked for again in a while. */
  function fallBehind(error: unknown) {
    listeners.onError(error);
    syncTimer ??= setTimeout(() => {
      syncTimer = undefined;
      if (!isClosed) syncAgents().catch(fallBehind);
    }, SYNC_AGAIN_MS).unref();
  }

  async function syncAgents() {
    const live = store.read(liveAgentRows);
    await Promise.all(live.map((agent) => syncAgent(project, agent.id).catch(fallBehind)));
  }

  async function hear(status: TerminalStatus) {
    if (store.read(liveAgentRows).some(({ id }) => id === status.id)) await applyStatus(project, status);
  }

  return {
    project,
    syncAgents,
    onStatus: (status: TerminalStatus) => hear(status).catch(fallBehind),
    attention() {
      attention ??= store.read(attentionIn).map((item) => ({ ...item, project: id }));
      return attention;
    },
    finishes() {
      finishes ??= store.read((db) => finishesIn(db, id, this.attention()));
      return finishes;
    },
    /** From here on its runs advance and its changes reach the pages. */
    drive() {
      stopWatching = [store.watch(followSoon), watchConfig(stateFolder(path), listeners.onConfig)];
      if (!verify) stopWatching.push(checkMeanwhile(base.home, path, listeners.onLost));
      const stops = WATCHERS.map((watch) => watch(project, listeners.onError));
      stopWatchers = async () => void (await Promise.all(stops.map((stop) => stop())));
      followSoon();
    },
    /** Call before the host ends its agents, so that their exits are read as interruptions. */
    async prepareShutdown() {
      await stopWatchers();
      await engine.halt();
      await store.write(MUSTER, (writer) => {
        for (const row of liveAgentRows(writer.db))
          writer.update("agent", row, { stoppedBy: row.stoppedBy ?? "shutdown" });
      });
      await pauseWaves(project);
    },
    finishShutdown: () =>
      store.write(MUSTER, (writer) => {
        for (const row of liveAgentRows(writer.db)) endAgent(writer, row, { kind: "lost", at: writer.now });
        interruptRuns(writer);
      }),
    async close() {
      isClosed = true;
      clearTimeout(syncTimer);
      await stopWatchers();
      await Promise.all(stopWatching.map((stop) => stop()));
      clearImmediate(pending);
      clearTimeout(backUpTimer);
      await engine.halt();
      store.close();
      lock.release();
    },
  };
}

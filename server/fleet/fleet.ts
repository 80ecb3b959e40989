import { EventEmitter } from "node:events";
import { existsSync } from "node:fs";
import { basename } from "node:path";
import { MusterError, messageOf } from "../../shared/error.ts";
import { createTurns } from "../../shared/in-turn.ts";
import type { PageEvent, ProjectSummary } from "../../shared/project.ts";
import { installCommand } from "../agents/launch.ts";
import type { Project } from "../agents/project.ts";
import { liveAgentRows } from "../agents/queries.ts";
import { byUrgency } from "../attention/attention.ts";
import {
  forgetProject,
  type KnownProject,
  knownProjects,
  rememberProject,
} from "../config/known-projects.ts";
import { watchConfig } from "../config/place.ts";
import { type Environment, userEnvironment } from "../providers/environment.ts";
import { removeAbandonedBackups } from "../store/backup/backup-file.ts";
import { LostDatabase } from "../store/connection.ts";
import type { Database } from "../store/database.ts";
import { databaseFile, folderGone, projectAt } from "../store/project-folder.ts";
import { LostRecord } from "../store/project-store.ts";
import { mayHaveHost, shutDownHost } from "../terminals/connection.ts";
import type { TerminalStatus } from "../terminals/protocol.ts";
import { createGovernor } from "./governor.ts";
import { createHostLink } from "./host-link.ts";
import { followMove, movedFrom } from "./moved-project.ts";
import { type OpenProject, openProject } from "./open-project.ts";
import { watchForRestores } from "./restores.ts";

export type FleetOptions = {
  home: string;
  homeDb: Database;
  cliScript: string;
  hostScript: string;
  origin: string;
  onError(error: unknown): void;
};

export type Fleet = Awaited<ReturnType<typeof openFleet>>;

/** Every project of one instance, with the terminal host that they share. The caller holds the server's lock. */
export async function openFleet({ home, homeDb, cliScript, hostScript, origin, onError }: FleetOptions) {
  const events = new EventEmitter<{
    page: [event: PageEvent, project?: string];
    opened: [Project];
  }>().setMaxListeners(0);
  const opened = new Map<string, OpenProject>();
  const opening = new Map<string, Promise<OpenProject>>();
  const failures = new Map<string, Pick<ProjectSummary, "error" | "loss">>();
  const restores = watchForRestores((known) => void openAgain(known));
  const inTurn = createTurns();
  let driving = false;
  let environment: Promise<Environment> | undefined;

  const syncAgents = () => Promise.all([...opened.values()].map((open) => open.syncAgents()));
  const link = createHostLink({ home, hostScript, onStatus, onLost: () => void syncAgents().catch(onError) });
  const governor = createGovernor(home, () => [...opened.values()].map(({ project }) => project), onError);
  const base = {
    home,
    homeDb,
    cliScript,
    host: link.connect,
    project,
    origin,
    whyWaiting: (agent: string) => (driving ? governor.whyWaiting(agent) : "Muster is starting"),
    places: () => (driving ? governor.places() : { free: 0, why: "Muster is starting", isOpening: true }),
    environment: () => (environment ??= userEnvironment(process.env)),
  };

  function onStatus(status: TerminalStatus) {
    for (const open of opened.values()) void open.onStatus(status);
  }

  const attention = () => [...opened.values()].flatMap((open) => open.attention()).sort(byUrgency);
  const finishes = () => [...opened.values()].flatMap((open) => open.finishes());
  const attentionEvent = (): PageEvent => ({ type: "attention", items: attention(), finishes: finishes() });
  const projects = (): ProjectSummary[] =>
    knownProjects(homeDb).map(({ id, path }) => ({ id, path, name: basename(path), ...failures.get(id) }));

  function knownProject(id: string) {
    const known = knownProjects(homeDb).find((project) => project.id === id);
    if (known) return known;
    throw new MusterError("not-found", "Muster does not know that project. Open its folder.");
  }

  function announce() {
    events.emit("page", { type: "projects", projects: projects() });
    events.emit("page", attentionEvent());
  }

  async function openNow(known: KnownProject) {
    const open = await openProject(base, known, {
      onError,
      onLost: () => void openAgain(known),
      onConfig: () => events.emit("page", { type: "catalog" }, known.id),
      onRows(rows) {
        if (events.listenerCount("page") === 0) return;
        events.emit("page", { type: "changes", rows }, known.id);
        const { agents, runs, proposals, waves, requests } = rows;
        if ([agents, runs, proposals, waves, requests].some(({ length }) => length > 0))
          events.emit("page", attentionEvent());
      },
    });
    opened.set(known.id, open);
    failures.delete(known.id);
    restores.forget(known.id);
    await open.syncAgents();
    if (driving) open.drive();
    // For the pages that have been waiting for it, as after a restore.
    events.emit("opened", open.project);
    return open;
  }

  function open(known: KnownProject, start = () => openNow(known)) {
    const awaitRestore = restores.prepare(known);
    const attempt =
      opening.get(known.id) ??
      start().catch((error) => {
        opening.delete(known.id);
        failures.set(known.id, {
          error: messageOf(error),
          loss: error instanceof LostRecord ? error.loss : undefined,
        });
        if (error instanceof LostRecord || !existsSync(known.path)) awaitRestore();
        throw error;
      });
    opening.set(known.id, attempt);
    return attempt;
  }

  async function close(id: string) {
    const open = opened.get(id);
    opened.delete(id);
    opening.delete(id);
    await open?.close();
  }

  /** A record is made only when a person opens the project, never in place of one that has gone. */
  async function openExisting(known: KnownProject) {
    if (!existsSync(known.path)) throw folderGone(known.path);
    const file = databaseFile(known.path);
    if (!existsSync(file)) throw new LostRecord(home, known.path, new LostDatabase(file));
    return openNow(known);
  }

  const reopen = (known: KnownProject) => open(known, () => openExisting(known));

  async function project(id: string): Promise<Project> {
    const ready = opened.get(id);
    if (ready?.project.store.isAsOpened()) return ready.project;
    // Sooner than the poll, so that no request writes into a folder that has just gone.
    if (ready) await openAgain(knownProject(id));
    const open = await reopen(knownProject(id));
    announce();
    return open.project;
  }

  /** Takes the lock and the watchers anew, since they went with the record. Agents run on meanwhile. */
  async function openAgain(known: KnownProject) {
    if (opening.has(known.id) && !opened.has(known.id)) return;
    const closed = close(known.id).catch(onError);
    // The list of projects carries the reason why one does not open.
    await open(known, () => closed.then(() => openExisting(known))).catch(() => {});
    announce();
  }

  async function followIfMoved(root: string) {
    const known = movedFrom(homeDb, root);
    if (!known) return;
    // An attempt to open the old place may be under way, and must not be taken for one at the new.
    await opening.get(known.id)?.catch(() => {});
    await close(known.id);
    await followMove(home, homeDb, known, root);
    restores.forget(known.id);
  }

  installCommand(home, cliScript);
  await Promise.allSettled(knownProjects(homeDb).map(reopen));

  return {
    ...base,
    events,
    onError,
    attention,
    attentionEvent,
    projects,

    drive() {
      driving = true;
      governor.start();
      Promise.resolve()
        .then(() => removeAbandonedBackups(home, Date.now()))
        .catch(onError);
      for (const open of opened.values()) open.drive();
      watchConfig(home, () => events.emit("page", { type: "catalog" }));
      base.environment().catch(onError);
      return link.connect().catch(onError);
    },

    /** Also for one that does not open. */
    pathOf: (id: string) => knownProject(id).path,

    async addProject(path: string): Promise<ProjectSummary> {
      const root = projectAt(path);
      await inTurn(root, () => followIfMoved(root));
      const before = knownProjects(homeDb).find((known) => known.path === root);
      // Every command comes by here, and must work on a full disk. Only the order of the list is at stake.
      const known = await rememberProject(homeDb, root, Date.now()).catch(
        (error) => before ?? Promise.reject(error),
      );
      const summary = { id: known.id, path: root, name: basename(root) };
      try {
        await open(known);
      } catch (error) {
        // Its page offers the backup.
        if (error instanceof LostRecord) return { ...summary, ...failures.get(known.id) };
        if (!before) await forgetProject(homeDb, known.id);
        throw error;
      } finally {
        announce();
      }
      return summary;
    },

    /** Takes it off the list. Its files and its record stay. */
    async removeProject(id: string) {
      // One that is still opening would stay open, and keep its lock.
      await opening.get(id)?.catch(() => {});
      if (opened.get(id)?.project.store.read(liveAgentRows).length) {
        throw new MusterError("refused", "This project has live agents. Stop them first.");
      }
      await close(id);
      restores.forget(id);
      await forgetProject(homeDb, id);
      announce();
    },

    usageToday: () => governor.today(),

    /** Ends every agent and the host. Live agents and runs become interrupted. */
    async stopEverything() {
      governor.stop();
      const all = [...opened.values()];
      await Promise.all(all.map((open) => open.prepareShutdown().catch(onError)));
      if (mayHaveHost(home)) await link.connect().catch(onError);
      await link.close();
      await shutDownHost(home);
      await Promise.all(all.map((open) => open.finishShutdown().catch(onError)));
    },

    /** Leaves the agents running. */
    async close() {
      governor.stop();
      restores.stop();
      await Promise.all([...opened.keys()].map(close));
      await link.close();
    },
  };
}

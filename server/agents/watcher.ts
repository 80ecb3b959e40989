import { projectConfig } from "../config/settings.ts";
import type { Project } from "./project.ts";
import { type AgentRow, uncountedAgentRows } from "./queries.ts";
import { createWatch, type Watch } from "./watch.ts";

const LOOK_MS = 250;

/** Watches a project's agents from their start until all that they spent is counted. Returns the way to stop. */
export function watchAgents(project: Project, onError: (error: unknown) => void) {
  const watches = new Map<string, Watch>();
  let timer: NodeJS.Timeout | undefined;
  let looking = lookAndRepeat();

  async function lookAt(row: AgentRow, stallMs: number) {
    const known = watches.get(row.id);
    const watch = known?.attempt === row.attempt ? known : createWatch(project, row, onError);
    watches.set(row.id, watch);
    // A dev server or an editor is quiet for as long as nobody uses it.
    const mayIdle = row.purpose === "command" || row.purpose === "editor";
    if (row.alive) return watch.look(await project.host(), row, mayIdle ? Infinity : stallMs);
    watches.delete(row.id);
    return watch.finish(row);
  }

  async function lookAtAll() {
    const rows = project.store.read(uncountedAgentRows).filter(({ state }) => state !== "queued");
    if (rows.length === 0) return;
    const stallMs = projectConfig(project).stallSeconds * 1000;
    await Promise.all(rows.map((row) => lookAt(row, stallMs).catch(onError)));
  }

  async function lookAndRepeat() {
    await lookAtAll().catch(onError);
    timer = setTimeout(() => {
      looking = lookAndRepeat();
    }, LOOK_MS);
  }

  return async () => {
    await looking;
    clearTimeout(timer);
  };
}

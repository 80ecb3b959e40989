import { projectConfig } from "../../config/settings.ts";
import { latestSeq } from "../../store/history.ts";
import type { Project } from "../project.ts";
import { type AgentRow, uncountedAgentRows } from "../queries.ts";
import { createWatch, type Watch } from "./watch.ts";

const LOOK_MS = 250;
// Longer than any state takes to settle after a change on a screen or in the record.
const ALERT_MS = 5000;
// After that, only the clock can change a state, as with a stall.
const QUIET_LOOK_MS = 2000;

/** Watches a project's agents from their start until all that they spent is counted. Returns the way to stop. */
export function watchAgents(project: Project, onError: (error: unknown) => void) {
  const watches = new Map<string, Watch>();
  let timer: NodeJS.Timeout | undefined;
  let [seq, newsAt] = [-1, Date.now()];
  let isDozing = false;
  let isListening = false;
  let looking = lookAndRepeat();

  function lookIn(ms: number) {
    clearTimeout(timer);
    timer = setTimeout(() => {
      isDozing = false;
      looking = lookAndRepeat();
    }, ms);
  }

  function onNews() {
    newsAt = Date.now();
    if (isDozing) lookIn(0);
    isDozing = false;
  }

  const stopWatching = project.store.watch(() => {
    try {
      const before = seq;
      seq = project.store.read(latestSeq);
      if (seq !== before) onNews();
    } catch {
      // The next look meets the same fault, and reports it.
    }
  });

  async function listenToScreens() {
    isListening = true;
    try {
      await (await project.host()).nextChange();
    } catch {
      // A host that is lost is news too, and the look reports it.
    }
    isListening = false;
    onNews();
  }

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
    if (!isListening && rows.some(({ alive }) => alive)) void listenToScreens();
    const stallMs = projectConfig(project).stallSeconds * 1000;
    await Promise.all(rows.map((row) => lookAt(row, stallMs).catch(onError)));
  }

  async function lookAndRepeat() {
    await lookAtAll().catch(onError);
    isDozing = Date.now() - newsAt > ALERT_MS;
    lookIn(isDozing ? QUIET_LOOK_MS : LOOK_MS);
  }

  return async () => {
    stopWatching();
    await looking;
    isDozing = false;
    clearTimeout(timer);
  };
}

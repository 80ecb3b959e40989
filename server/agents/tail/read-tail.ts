import { setTimeout as sleep } from "node:timers/promises";
import { writeFileSync } from "atomically";
import { TAIL_CHARS } from "../../../shared/combo.ts";
import type { Tail } from "../../../shared/handoff.ts";
import { listProviders } from "../../providers/registry.ts";
import { PRIVATE_FILE } from "../../store/home.ts";
import type { Project } from "../project.ts";
import { type AgentRow, neverRan, promptOf } from "../queries.ts";
import { lastMessageOf } from "./last-message.ts";
import { outputFile } from "./output.ts";
import { cutTail, frameShownIn, tailOf } from "./tail.ts";

// The next step waits for the first of these, and for no more unless they fail to fill the tail.
const QUICK_ROWS = 5000;
const MAX_ROWS = 100_000;
const NEXT_START_MS = 200;

/** The reading of each agent that may still add to its file. A later one takes its place. */
const pending = new Map<string, object>();

function save(
  { home }: Project,
  id: string,
  { output, earlierRows }: { output: string; earlierRows: number },
) {
  const note = `[Muster: the ${earlierRows} rows before these are left out. A person can look for them in the agent's terminal.]\n`;
  const options = { mode: PRIVATE_FILE, fsync: false };
  writeFileSync(outputFile(home, id), (earlierRows > 0 ? note : "") + output, options);
}

/** Also saves the whole output at `outputFile`: the newest rows at once, and the rest a moment later. */
export async function readTail(project: Project, agent: AgentRow, limit = TAIL_CHARS): Promise<Tail> {
  if (neverRan(agent)) return tailOf({ text: "", complete: true });
  const host = await project.host();
  const providers = agent.headless ? [] : listProviders(project);
  const provider = providers.find(({ name }) => name === agent.provider)?.value;
  const frames = providers.flatMap(({ value }) => value?.frame ?? []);
  const prompt = provider?.frame && project.store.read((db) => promptOf(db, agent.id));

  async function read(historyRows: number) {
    const { text, rows, earlierRows, wasFullScreen } = await host.lastRows(agent.id, historyRows);
    const message = provider && wasFullScreen ? await lastMessageOf(project, provider, agent) : undefined;
    const complete = earlierRows === 0 && !wasFullScreen;
    const frame = provider?.frame ?? frameShownIn(text, frames);
    const { tail, output } = cutTail({ text, complete, frame, message, prompt }, limit);
    const total = Math.round(tail.total * (1 + earlierRows / Math.max(rows, 1)));
    return { tail: { ...tail, total }, output, earlierRows };
  }

  pending.delete(agent.id);
  const quick = await read(QUICK_ROWS);
  const isEnough = quick.earlierRows === 0 || quick.output.length > limit;
  const found = isEnough ? quick : await read(MAX_ROWS);
  save(project, agent.id, found);

  async function saveRest() {
    await sleep(NEXT_START_MS, undefined, { ref: false });
    const whole = await read(MAX_ROWS);
    if (pending.get(agent.id) === quick) save(project, agent.id, whole);
  }

  if (isEnough && quick.earlierRows > 0) {
    pending.set(agent.id, quick);
    // If this fails, the file still says truly what it lacks.
    void saveRest()
      .catch(() => {})
      .then(() => pending.get(agent.id) === quick && pending.delete(agent.id));
  }
  return found.tail;
}

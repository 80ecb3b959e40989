import { rmSync } from "node:fs";
import { describeExit } from "../../shared/agent.ts";
import { messageOf } from "../../shared/error.ts";
import { MUSTER } from "../../shared/history.ts";
import { createTurns } from "../../shared/in-turn.ts";
import { releaseClaims } from "../record/claims.ts";
import { latestResults } from "../record/results.ts";
import type { Writer } from "../store/history.ts";
import type { Ending, HostCalls, TerminalStatus } from "../terminals/protocol.ts";
import { releaseFiles, reportsFile, startRequest } from "./launch.ts";
import type { Project } from "./project.ts";
import { type AgentRow, agentRow, getAgent, promptOf } from "./queries.ts";
import { afterEnding, afterSignal, become } from "./state.ts";
import { failingLine } from "./status/last-words.ts";
import { holdForSetup, notePassedSetup } from "./trees/setup.ts";

export function endAgent(writer: Writer, row: AgentRow, ending: Ending, lastWords?: string) {
  const result = latestResults(writer.db, [row.id]).get(row.id);
  const ended = afterEnding(row, ending, result, lastWords);
  writer.update("agent", row, ended);
  if (row.purpose === "setup" && ended.state === "finished") notePassedSetup(writer, row);
  const how =
    ended.state === "stopped" || ended.state === "interrupted"
      ? `was ${ended.state}`
      : `ended (${describeExit({ ...row, ...ended }) ?? "never started"})`;
  const done = ended.state === "finished" && result?.status === "done";
  releaseClaims(writer, row.id, done ? { done } : { why: `Its agent ${how}` });
}

function record(writer: Writer, { id, attempt, pid, signals, ending }: TerminalStatus, lastWords?: string) {
  const row = agentRow(writer.db, id);
  if (!row.alive || row.attempt !== attempt) return;
  const started = {
    ...row,
    ...(row.state === "queued" && become(row, "working", writer.now)),
    pid: pid ?? row.pid,
  };
  const unseen = signals.filter(({ seq }) => seq > row.signalSeq);
  const result = unseen.length > 0 ? latestResults(writer.db, [id]).get(id) : undefined;
  const live = unseen.reduce<AgentRow>((agent, signal) => afterSignal(agent, signal, result), started);
  writer.update("agent", row, live);
  if (ending) endAgent(writer, live, ending, lastWords);
}

/** Writes down what the host knows, and only then lets the host forget it. */
export async function applyStatus(project: Project, status: TerminalStatus) {
  const { id, ending, signals } = status;
  const hasFailed = ending?.kind === "exited" && Boolean(ending.exitCode);
  const lastWords = hasFailed ? failingLine((await (await project.host()).text(id, 0)).text) : undefined;
  await project.store.write(MUSTER, (writer) => record(writer, status, lastWords));
  const row = project.store.read((db) => agentRow(db, id));
  if (!row.alive) releaseFiles(project, row);
  const last = signals.at(-1);
  if (last) await (await project.host()).acknowledge(id, last.seq);
}

const endedAs = ({ id, attempt }: AgentRow, ending: Ending): TerminalStatus => ({
  id,
  attempt,
  pid: null,
  signals: [],
  ending,
});

/** Nothing is awaited between reading the row and asking the host, so a stop cannot slip in between. */
function start(project: Project, host: HostCalls, row: AgentRow, env: Record<string, string>) {
  try {
    const prompt = project.store.read((db) => promptOf(db, row.id));
    rmSync(reportsFile(project.home, row.id), { force: true });
    return host.start({
      ...startRequest(project, row, prompt, env, row.session ?? undefined),
      attempt: row.attempt,
    });
  } catch (error) {
    return endedAs(row, { kind: "unstarted", at: Date.now(), reason: messageOf(error) });
  }
}

async function sync(project: Project, id: string): Promise<void> {
  const read = () => project.store.read((db) => agentRow(db, id));
  const isDue = (row: AgentRow) => row.state === "queued" && !row.stoppedBy && row.driver === project.id;
  const env = read().state === "queued" ? await project.environment() : {};
  const hold = isDue(read()) ? await holdForSetup(project, read()) : undefined;
  if (hold?.kind === "waits") await syncAgent(project, hold.on);
  const host = await project.host();
  const found = await host.status(id);
  const row = read();
  if (!row.alive) return;
  let status = found?.attempt === row.attempt ? found : null;
  if (!status && isDue(row)) {
    if (hold?.kind === "failed")
      return applyStatus(project, endedAs(row, { kind: "unstarted", at: Date.now(), reason: hold.reason }));
    const reason = hold?.reason ?? project.whyWaiting(id);
    if (reason === row.reason) return;
    if (reason) return project.store.write(MUSTER, (writer) => keepWaiting(writer, id, reason));
    status = await start(project, host, row, env);
  } else if (status && !status.ending && row.stoppedBy) {
    status = await host.stop(id);
  }
  await applyStatus(project, status ?? endedAs(row, { kind: "lost", at: Date.now() }));
}

// A second start would replace the files of the first.
const inTurn = createTurns();

/** Makes an agent's row and its terminal agree: starts it, stops it, or records its news. Safe to repeat. */
export const syncAgent = (project: Project, id: string) => inTurn(id, () => sync(project, id));

export async function syncedAgent(project: Project, id: string) {
  await syncAgent(project, id);
  return project.store.read((db) => getAgent(db, id));
}

function keepWaiting(writer: Writer, id: string, reason: string) {
  const row = agentRow(writer.db, id);
  if (row.state === "queued") writer.update("agent", row, { reason });
}

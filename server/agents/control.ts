import { type Agent, isAtWork } from "../../shared/agent.ts";
import { MusterError } from "../../shared/error.ts";
import { MUSTER, PERSON } from "../../shared/history.ts";
import type { Writer } from "../store/history.ts";
import { waitFor } from "../store/project-store.ts";
import type { Project } from "./project.ts";
import { type AgentRow, agentRow, getAgent, neverRan } from "./queries.ts";
import { blockingReport } from "./status/reports.ts";
import { syncedAgent } from "./sync.ts";

export async function stopAgent(
  project: Project,
  prefix: string,
  by: "person" | "run" | "merge" = "person",
): Promise<Agent> {
  const id = await project.store.write(by === "person" ? PERSON : MUSTER, (writer) => {
    const row = agentRow(writer.db, prefix);
    if (row.alive && !row.stoppedBy) writer.update("agent", row, { stoppedBy: by });
    writer.update("agent", row, { retryAt: null });
    return row.id;
  });
  return syncedAgent(project, id);
}

export function renameAgent(writer: Writer, prefix: string, name: string) {
  writer.update("agent", agentRow(writer.db, prefix), { name });
  return getAgent(writer.db, prefix);
}

export async function screenOf(project: Project, prefix: string, scrollback: boolean) {
  const row = project.store.read((db) => agentRow(db, prefix));
  if (neverRan(row)) return { text: "" };
  const { text } = await (await project.host()).text(row.id, scrollback ? Number.MAX_SAFE_INTEGER : 0);
  return { text };
}

// How long a CLI may take to come up, and then to take a message.
const READY_MS = 10_000;
const CONFIRM_MS = 15_000;
const SHORT_ANSWER = /^(y|n|yes|no|\d{0,2})$/i;

const ANSWER_MS = 2000;

/** A report is on record a moment before the state that follows from it. */
function dialogOf({ dialog, reports, isShell }: AgentRow) {
  const report = isShell ? undefined : blockingReport(reports);
  return dialog ?? (report && (report.kind === "question" ? "question" : "menu"));
}

/** A menu ignores pasted words and takes the Enter after them as a yes. */
function refuseIntoDialog(agent: AgentRow, text: string, mayAnswer: boolean) {
  const dialog = dialogOf(agent);
  if (!dialog || (mayAnswer && (dialog !== "menu" || SHORT_ANSWER.test(text)))) return;
  throw new MusterError(
    "refused",
    `Nothing was sent: "${agent.name}" shows a dialog${agent.reason ? ` (${agent.reason})` : ""}. Answer it in its tile first.`,
  );
}

/** Types one message and submits it. Where the CLI reports its state, this returns once work has begun. */
export async function sendToAgent(
  project: Project,
  prefix: string,
  { text, mayAnswer }: { text: string; mayAnswer: boolean },
) {
  const { store } = project;
  const { id } = store.read((db) => agentRow(db, prefix));
  const once = (holds: (row: AgentRow) => boolean, timeoutMs: number) =>
    waitFor(store, (db) => [agentRow(db, id)].find((row) => !row.alive || holds(row)), timeoutMs);

  await once(
    (row) => row.state !== "queued" && (!row.hasSignals || row.hasSpoken || row.dialog !== null),
    READY_MS,
  );
  const before = store.read((db) => agentRow(db, id));
  if (!before.alive)
    throw new MusterError("refused", `Nothing was sent: "${before.name}" has ended. Resume it first.`);
  if (before.state === "queued")
    throw new MusterError(
      "refused",
      `Nothing was sent: "${before.name}" is queued. Send it once it has started.`,
    );
  refuseIntoDialog(before, text, mayAnswer);
  const sentAt = Date.now();
  await (await project.host()).submit(id, text);

  // A CLI's own commands, and a message queued behind a running turn, begin no turn that could be seen.
  const beginsTurn =
    before.hasSignals && !isAtWork(before) && (dialogOf(before) || !/^\s*([/!]|$)/.test(text));
  if (!before.hasSignals) {
    await store.write(PERSON, (writer) =>
      writer.update("agent", agentRow(writer.db, id), { turnAt: sentAt }),
    );
    if (before.state !== "working") await once((row) => row.since !== before.since, ANSWER_MS);
  } else if (
    beginsTurn &&
    !(await once((row) => row.turnAt !== before.turnAt || row.since !== before.since, CONFIRM_MS))
  ) {
    throw new MusterError(
      "unavailable",
      `The text was typed, but "${before.name}" did not begin to work. Look at its screen before you send it again.`,
    );
  }
  return store.read((db) => getAgent(db, id));
}

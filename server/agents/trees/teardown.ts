import { existsSync } from "node:fs";
import { describeExit } from "../../../shared/agent.ts";
import { shortId } from "../../../shared/text.ts";
import { configAsWritten, projectConfig } from "../../config/settings.ts";
import { waitFor } from "../../store/project-store.ts";
import type { WorktreeRow } from "../../worktrees/queries.ts";
import { startCommand } from "../commands.ts";
import { stopAgent } from "../control.ts";
import type { Project } from "../project.ts";
import { type AgentRow, agentRow } from "../queries.ts";
import { rescuesOf } from "./saved-work.ts";
import { usersOf } from "./tree-users.ts";

const LIMIT_MINUTES = 10;

export type Teardown =
  | { kind: "done" }
  | { kind: "due"; command: string }
  | { kind: "running"; agent: string }
  /** `command` is absent where it cannot be tried again. */
  | { kind: "failed"; why: string; command?: string };

function whyFailed(agent: AgentRow) {
  if (agent.state === "finished" && agent.exitCode === 0) return undefined;
  const how =
    agent.state === "error" ? `failed (${describeExit(agent) ?? agent.reason})` : `was ${agent.state}`;
  return `its teardown ${how}; see "muster agent screen ${shortId(agent.id)}" or its tile`;
}

/** Read from the agents' rows, so that a restart neither repeats a teardown nor skips one. */
export function teardownOf(project: Project, row: WorktreeRow): Teardown {
  if (row.kind !== "branch" || !row.start || row.removedAt || !existsSync(row.path)) return { kind: "done" };
  const { inside, live } = project.store.read((db) => usersOf(db, row.id));
  const running = live.find(({ purpose }) => purpose === "teardown");
  if (running) return { kind: "running", agent: running.id };

  const { worktree, isWithheld, error } = projectConfig(project);
  if (error) return { kind: "failed", why: `its teardown cannot be read (${error})` };
  if (isWithheld && configAsWritten(project).worktree.teardown)
    return { kind: "failed", why: 'its teardown command waits for "muster trust"' };
  const command = worktree.teardown;
  if (!command) return { kind: "done" };

  // What has worked there since, or a restore, may have set things up again.
  const last = inside.findLast(({ purpose }) => purpose === "teardown");
  const since = [
    ...inside.filter((agent) => agent !== last).map(({ launchedAt }) => launchedAt),
    ...rescuesOf(project, row.id).map(({ restoredAt }) => restoredAt ?? 0),
  ];
  if (!last || since.some((at) => at > last.launchedAt)) return { kind: "due", command };
  const why = whyFailed(last);
  return why ? { kind: "failed", why, command } : { kind: "done" };
}

export async function startTeardown(project: Project, row: WorktreeRow, command: string) {
  const name = `Teardown of ${row.branch}`;
  return (
    await startCommand(project, { purpose: "teardown", name, command, cwd: row.path, worktree: row.id })
  ).id;
}

/** Runs the teardown in a tile unless that is done, and gives the reason if it fails. */
export async function tearDown(project: Project, row: WorktreeRow) {
  const teardown = teardownOf(project, row);
  if (teardown.kind === "done") return undefined;
  const id =
    teardown.kind === "running"
      ? teardown.agent
      : teardown.command && (await startTeardown(project, row, teardown.command));
  if (!id) return teardown.kind === "failed" ? teardown.why : undefined;
  const ended = await waitFor(
    project.store,
    (db) => [agentRow(db, id)].find(({ alive }) => !alive),
    LIMIT_MINUTES * 60_000,
  );
  if (ended) return whyFailed(ended);
  await stopAgent(project, id);
  return `its teardown did not end within ${LIMIT_MINUTES} minutes`;
}

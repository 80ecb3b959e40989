import { existsSync } from "node:fs";
import { join } from "node:path";
import type { NamedCommand } from "../../../shared/command.ts";
import { MusterError } from "../../../shared/error.ts";
import { createTurns } from "../../../shared/in-turn.ts";
import { headline } from "../../../shared/text.ts";
import { projectConfig } from "../../config/settings.ts";
import { worktreeRow } from "../../worktrees/queries.ts";
import { startCommand } from "../commands.ts";
import type { Project } from "../project.ts";
import { getAgent, liveAgentRows, promptOf } from "../queries.ts";
import { siteOf } from "./places.ts";

const inTurn = createTurns();

function commandNamed(project: Project, name: string) {
  const { commands, isWithheld, error } = projectConfig(project);
  const found = commands.find((command) => command.name === name);
  if (found) return found;
  if (error) throw new MusterError("invalid", error);
  if (isWithheld)
    throw new MusterError(
      "refused",
      'The commands in .muster/config.json wait until you trust it. Run "muster trust".',
    );
  const others =
    commands.length > 0
      ? `There are: ${commands.map(({ name }) => name).join(", ")}.`
      : "Add one in Settings.";
  throw new MusterError("not-found", `No command is named "${headline(name, 60)}". ${others}`);
}

/** How a command runs in one worktree, or in the checkout, which has no ports of its own. */
function callOf(
  { store, root }: Project,
  { command, folder, portOffset }: NamedCommand,
  worktree?: string | null,
) {
  const row = worktree ? store.read((db) => worktreeRow(db, worktree)) : undefined;
  const port = row?.port ? row.port + (portOffset ?? 0) : undefined;
  return {
    cwd: join(row?.path ?? root, folder ?? ""),
    command: port && portOffset ? `export PORT=${port}\n${command}` : command,
    link: port === undefined ? undefined : `http://localhost:${port}`,
  };
}

/** Tells the same command in two trees apart. */
function tileName({ store }: Project, name: string, worktree?: string | null) {
  const branch = worktree && store.read((db) => worktreeRow(db, worktree).branch);
  return branch ? `${name} · ${branch}` : name;
}

/** The named commands that are running. One that has been renamed is still known by what it runs. */
function running(project: Project) {
  const live = project.store.read(liveAgentRows).filter(({ purpose }) => purpose === "command");
  const commands = live.length > 0 ? projectConfig(project).commands : [];
  return live.flatMap(({ id, name, cwd, worktree }) => {
    const prompt = project.store.read((db) => promptOf(db, id));
    const calls = commands.map((named) => ({ name: named.name, ...callOf(project, named, worktree) }));
    const call =
      calls.find((one) => tileName(project, one.name, worktree) === name) ??
      calls.find((one) => one.cwd === cwd && one.command === prompt);
    return call ? { id, worktree, name: call.name, link: call.link } : [];
  });
}

export const commandLinks = (project: Project): Record<string, string> =>
  Object.fromEntries(running(project).flatMap(({ id, link }) => (link ? [[id, link]] : [])));

/** Starts the command in a tile, unless it is running in that tree already. */
export async function runNamedCommand(project: Project, work: string, name: string) {
  const named = commandNamed(project, name);
  const { worktree } = await siteOf(project, work);
  const { link, ...call } = callOf(project, named, worktree);
  if (!existsSync(call.cwd))
    throw new MusterError(
      "not-found",
      `"${name}" runs in ${call.cwd}, which is not there. Correct its folder in Settings.`,
    );
  return inTurn(call.cwd, async () => {
    const first = running(project).find(
      (one) => one.name === name && (one.worktree ?? undefined) === worktree,
    );
    const agent = first
      ? project.store.read((db) => getAgent(db, first.id))
      : await startCommand(project, {
          purpose: "command",
          name: tileName(project, name, worktree),
          worktree,
          ...call,
        });
    return { ...agent, link, wasRunning: first !== undefined };
  });
}

import { and, eq, isNull } from "drizzle-orm";
import { MusterError, messageOf } from "../../../shared/error.ts";
import { MUSTER } from "../../../shared/history.ts";
import { createTurns } from "../../../shared/in-turn.ts";
import { headline } from "../../../shared/text.ts";
import { projectConfig } from "../../config/settings.ts";
import type { Writer } from "../../store/history.ts";
import { agents } from "../../store/tables/project-tables.ts";
import { bringIgnored } from "../../worktrees/fill/ignored-files.ts";
import { type WorktreeRow, worktreeRow } from "../../worktrees/queries.ts";
import { acceptAgent, planAgent, queuedAnew } from "../accept.ts";
import type { Project } from "../project.ts";
import { type AgentRow, agentRow, agentRows, promptOf } from "../queries.ts";

/** Why an agent cannot start in its worktree. `on` is the set-up's agent. */
export type Hold = { kind: "waits"; reason: string; on: string } | { kind: "failed"; reason: string };

const COMMAND_CHARS = 60;
const SET_UP = "The set-up";

const change = (writer: Writer, id: string, fields: Partial<WorktreeRow>) =>
  writer.update("worktree", worktreeRow(writer.db, id), fields);

function named({ store }: Project, setup: string) {
  const command = store.read((db) => promptOf(db, setup));
  return `"${headline(command, COMMAND_CHARS)}"`;
}

const waitsOn = (project: Project, on: string): Hold => ({
  kind: "waits",
  reason: `Waits for the set-up ${named(project, on)}`,
  on,
});

/** From here on the agent that waited speaks for it, so that one failure asks for a person once. */
async function failedWith(project: Project, { id, state, reason }: AgentRow): Promise<Hold> {
  await project.store.write(MUSTER, (writer) =>
    writer.update("agent", agentRow(writer.db, id), { dismissedAt: writer.now }),
  );
  const how = state === "error" ? "failed" : `was ${state}`;
  const cause = reason ? `. ${reason.replace(/\.$/, "")}` : "";
  return { kind: "failed", reason: `${SET_UP} ${how}${cause}. A retry runs ${named(project, id)} again.` };
}

/** Those that an earlier try had failed would otherwise go on saying so. A run's step is retried by its run. */
export function notePassedSetup(writer: Writer, { worktree }: AgentRow) {
  const failed = and(eq(agents.worktree, worktree ?? ""), eq(agents.state, "error"), isNull(agents.run));
  for (const agent of agentRows(writer.db, failed))
    if (!agent.alive && agent.reason?.startsWith(SET_UP))
      writer.update("agent", agent, { reason: `${SET_UP} has passed, so this can start now.` });
}

/** A second try takes the first one's place, and its tile. */
async function begin(project: Project, id: string, command: string, { name }: AgentRow) {
  const plan = await planAgent(project, { provider: "shell", headless: true, prompt: command });
  const accept = (writer: Writer) => {
    const { path, setup: earlier } = worktreeRow(writer.db, id);
    if (earlier) {
      const last = agentRow(writer.db, earlier);
      if (!last.alive)
        writer.update("agent", last, {
          ...queuedAnew(writer),
          attempt: last.attempt + 1,
          prompt: command,
          task: command,
        });
      return earlier;
    }
    const setup = acceptAgent(writer, project, plan, {
      purpose: "setup",
      name: `Set-up · ${name}`,
      cwd: path,
      worktree: id,
    });
    change(writer, id, { setup });
    return setup;
  };
  return project.store.write(MUSTER, accept, { durable: true });
}

/** A set-up that ended badly fails those who waited for it. Whoever comes later runs it again, as it is set by then. */
async function advance(project: Project, id: string, agent: AgentRow): Promise<Hold | undefined> {
  const { store } = project;
  const tree = store.read((db) => worktreeRow(db, id));
  if (!tree.awaitsSetupOf || tree.removedAt) return undefined;
  const last = store.read((db) => (tree.setup ? agentRow(db, tree.setup) : undefined));
  if (last?.alive) return waitsOn(project, last.id);
  if (last?.state !== "finished") {
    if (last && last.since >= agent.launchedAt) return failedWith(project, last);
    const { worktree, isWithheld, error } = projectConfig(project);
    if (error || isWithheld)
      throw new MusterError(
        "refused",
        error ?? '.muster/config.json has changed. Run "muster trust", then retry.',
      );
    if (worktree.setup) return waitsOn(project, await begin(project, id, worktree.setup, agent));
  }
  await store.write(MUSTER, (writer) => change(writer, id, { awaitsSetupOf: null }));
  return undefined;
}

/** A person's shell or editor, which is how a set-up gets mended. */
const isPersons = ({ store }: Project, { id, purpose, isShell, headless }: AgentRow) =>
  purpose === "editor" || (isShell && !headless && store.read((db) => promptOf(db, id)) === "");

const goesWithout = ({ purpose, skipsQueue }: AgentRow) =>
  purpose === "setup" || purpose === "teardown" || skipsQueue;

const inTurn = createTurns();

/** Has the set-up run that a queued agent's worktree needs. All that it goes by is in the rows, so a crash loses nothing. */
export async function holdForSetup(project: Project, agent: AgentRow): Promise<Hold | undefined> {
  const rowOf = (id: string | null | undefined) =>
    id ? project.store.read((db) => worktreeRow(db, id)) : undefined;
  const tree = rowOf(agent.worktree);
  const source = rowOf(tree?.awaitsSetupOf);
  if (!tree || !source || goesWithout(agent)) return undefined;
  const waits = !isPersons(project, agent);
  // Reading another's branch must not run its install scripts.
  if (source.isBorrowed && (!waits || agent.mode === "read-only")) return undefined;
  if (!waits && source.setup) return undefined;
  const hold = await inTurn(source.id, () => advance(project, source.id, agent)).catch(
    (error): Hold => ({ kind: "failed", reason: `${SET_UP} could not start. ${messageOf(error)}` }),
  );
  if (hold || tree.id === source.id) return waits ? hold : undefined;
  await bringIgnored(project, source.path, tree.path);
  await project.store.write(MUSTER, (writer) => change(writer, tree.id, { awaitsSetupOf: null }));
  return undefined;
}

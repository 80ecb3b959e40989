import { appendFileSync, existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join, relative } from "node:path";
import { writeFileSync as replaceFile } from "atomically";
import { eq } from "drizzle-orm";
import { quote } from "shell-quote";
import { MusterError } from "../../shared/error.ts";
import type { Launch, Provider } from "../../shared/provider.ts";
import { projectConfig } from "../config/settings.ts";
import { checkValues } from "../providers/checks.ts";
import { buildArgv, canResume, launchFor, uses } from "../providers/command.ts";
import type { Environment } from "../providers/environment.ts";
import { extendTrust } from "../providers/folder-trust.ts";
import { buildMirror, dissolveMirror } from "../providers/mirror.ts";
import { findProvider, listProviders } from "../providers/registry.ts";
import { sealedProvider } from "../providers/sealed.ts";
import { writeSupportFiles } from "../providers/support-files.ts";
import { type Values, withVariables } from "../providers/variables.ts";
import { ensurePrivateFolder, PRIVATE_FILE, PRIVATE_FOLDER } from "../store/home.ts";
import { stateFolder } from "../store/project-folder.ts";
import { attempts, runs } from "../store/tables/project-tables.ts";
import type { StartRequest } from "../terminals/protocol.ts";
import { portVariables } from "../worktrees/ports.ts";
import { findWorktreeRow } from "../worktrees/queries.ts";
import type { Project } from "./project.ts";
import type { AgentRow } from "./queries.ts";

// Linux refuses one argument of 128 KiB or more.
const MAX_ARGUMENT_BYTES = 100_000;

// On a terminal, test runners would watch for changes and git would page, and a check would never end.
const UNATTENDED = { CI: "true", PAGER: "cat", GIT_PAGER: "cat" };

export const fitsInArgument = (prompt: string) => Buffer.byteLength(prompt) <= MAX_ARGUMENT_BYTES;

const promptFile = (base: string, agent: string) => join(base, "prompts", `${agent}.md`);

const agentFolder = (home: string, agent: string) => join(home, "agents", agent);
const supportFolder = (home: string, agent: string) => join(agentFolder(home, agent), "support");

/** Where the CLI's hooks append a line for each event. It outlasts the process. */
export const reportsFile = (home: string, agent: string) => join(agentFolder(home, agent), "reports");

/** Removes what only the running process needed. Safe to repeat. */
export function releaseFiles(project: Project, { id, cwd, driver }: AgentRow) {
  const { home } = project;
  const folder = driver === project.id ? cwd : project.root;
  for (const base of [stateFolder(folder), home]) rmSync(promptFile(base, id), { force: true });
  dissolveMirror(supportFolder(home, id));
  rmSync(supportFolder(home, id), { recursive: true, force: true });
}

export const commandFolder = (home: string) => join(home, "bin");

/** Gives agents a `muster` command, however this one was installed. */
export function installCommand(home: string, cliScript: string) {
  const script = `#!/bin/sh\nexec ${quote([process.execPath, cliScript])} "$@"\n`;
  const file = join(ensurePrivateFolder(commandFolder(home)), "muster");
  // So that a server can start, and stop its agents, on a full disk.
  if (existsSync(file) && readFileSync(file, "utf8") === script) return;
  replaceFile(file, script, { mode: PRIVATE_FOLDER, fsync: false });
}

/** The prompt as variables, or the file to read as standard input. */
function handOver(
  { home, root }: Project,
  { id, cwd }: AgentRow,
  launch: Launch,
  prompt: string,
): Record<string, string> {
  if (launch.prompt === "argument" && fitsInArgument(prompt)) return { prompt };
  // A CLI reads inside its folder without asking. One that refuses ignored files is told of a folder outside.
  const isInside = launch.prompt === "argument" && !uses(launch, "prompt.folder");
  const file = promptFile(isInside ? stateFolder(cwd) : home, id);
  ensurePrivateFolder(dirname(file));
  // Only the checkout's own folder has a .muster/.gitignore.
  if (isInside && cwd !== root) replaceFile(join(dirname(file), ".gitignore"), "*\n", { fsync: false });
  writeFileSync(file, prompt, { mode: PRIVATE_FILE });
  if (launch.prompt === "stdin") return { stdin: file };
  return {
    prompt: `Your task is too long to pass here. Read all of the file ${file}, then do what it says.`,
    "prompt.folder": dirname(file),
  };
}

const treeOf = ({ store }: Project, { worktree }: AgentRow) =>
  worktree === null ? undefined : store.read((db) => findWorktreeRow(db, worktree));

/** Such an agent is meant to see its brief, and nothing of the project. */
const isInEmptyFolder = (project: Project, agent: AgentRow) => treeOf(project, agent)?.kind === "empty";

const isReviewer = ({ store }: Project, { id, run }: AgentRow) =>
  run !== null &&
  store
    .read((db) =>
      db.select({ definition: attempts.definition }).from(attempts).where(eq(attempts.agent, id)).all(),
    )
    .some(({ definition }) => "review" in definition);

const onlyReports = (project: Project, agent: AgentRow) =>
  isInEmptyFolder(project, agent) || isReviewer(project, agent);

const readsRequest = ({ store }: Project, { run }: AgentRow) =>
  run !== null &&
  Boolean(
    store.read((db) => db.select({ request: runs.request }).from(runs).where(eq(runs.id, run)).get())
      ?.request,
  );

/** One that drafts a request gets the sealed form of its mode. */
function providerOf(project: Project, agent: AgentRow, env: Environment): Provider {
  const provider = findProvider(project, agent.provider);
  const isSealed = agent.headless && readsRequest(project, agent);
  return isSealed ? sealedProvider(provider, agent.mode ?? "", env) : provider;
}

function treeVariables(project: Project, agent: AgentRow, { trust }: Provider, env: Environment) {
  const { home, root } = project;
  const { id, cwd } = agent;
  const tree = treeOf(project, agent);
  if (!tree || tree.kind === "empty") return undefined;
  const original = join(root, relative(tree.path, cwd));
  return {
    MUSTER_CHECKOUT: root,
    ...(tree.port !== null && portVariables(tree.port)),
    ...(trust && extendTrust(trust, env, { cwd, original, support: supportFolder(home, id) })),
  };
}

function valuesFor(project: Project, agent: AgentRow, resume: string | undefined): Values {
  const { home, root } = project;
  const checks = agent.mode === "edit" ? projectConfig(project).checks : [];
  const whose = ["--agent", agent.id, ...(onlyReports(project, agent) ? ["--only", "report_result"] : [])];
  return {
    "cwd.empty": isInEmptyFolder(project, agent) ? "true" : "",
    ...(resume ? { session: resume } : { "session.new": agent.id }),
    ...checkValues(checks.map(({ command }) => command)),
    folder: supportFolder(home, agent.id),
    reports: reportsFile(home, agent.id),
    node: process.execPath,
    "mcp.command": { json: process.execPath },
    // As arguments, because CLIs drop variables.
    "mcp.args": { json: [project.cliScript, "mcp", "--home", home, "--project", root, ...whose] },
  };
}

/** Writes the files that the agent starts with. `resume` is the CLI's own id of a conversation to continue. */
export function startRequest(
  project: Project,
  agent: AgentRow,
  prompt: string,
  base: Environment,
  resume?: string,
): StartRequest {
  const { home, root } = project;
  const { cwd, headless } = agent;
  const provider = providerOf(project, agent, base);
  if (resume && !canResume(provider, headless)) {
    throw new MusterError("invalid", `${provider.name} cannot continue a conversation. Start a new one.`);
  }
  if (agent.worktree && !existsSync(cwd)) {
    throw new MusterError(
      "not-found",
      `Its worktree ${cwd} has been removed. Start a new agent on its branch.`,
    );
  }
  releaseFiles(project, agent);
  const isMusters = agent.run !== null || (agent.purpose !== null && agent.purpose !== "command");
  const isUnattended = provider.shell && headless && isMusters;
  const handed = handOver(project, agent, launchFor(provider, headless), prompt);
  const { stdin = isUnattended ? "/dev/null" : undefined, ...ofPrompt } = handed;
  const values = { ...valuesFor(project, agent, resume), ...ofPrompt };
  const ofParents = new Set(listProviders(project).flatMap((entry) => entry.value?.sessionVariables ?? []));
  const inherited = Object.fromEntries(Object.entries(base).filter(([name]) => !ofParents.has(name)));
  const ofProvider = withVariables(inherited, provider.env, values);
  const env: Environment = {
    ...withVariables(ofProvider, provider.modes[agent.mode ?? ""]?.env, values),
    ...(isUnattended && UNATTENDED),
    MUSTER_HOME: home,
    MUSTER_PROJECT: root,
    // A shell that the user opens has the user's rights. Any command may run what an agent wrote.
    ...((!provider.shell || agent.run || agent.purpose) && { MUSTER_AGENT: agent.id }),
    ...(onlyReports(project, agent) && { MUSTER_ONLY_REPORTS: "1" }),
  };
  env.PATH = [commandFolder(home), env.PATH].join(delimiter);

  const folder = ensurePrivateFolder(supportFolder(home, agent.id));
  appendFileSync(reportsFile(home, agent.id), "", { mode: PRIVATE_FILE });
  Object.assign(env, treeVariables(project, agent, provider, env));
  writeSupportFiles(folder, provider.files, env, values);
  if (provider.mirror) env[provider.mirror.variable] = buildMirror(folder, provider.mirror, env, values);

  const choices = { headless, model: agent.model ?? undefined, mode: agent.mode ?? undefined };
  const argv = buildArgv(provider, { ...choices, env, cwd, values });
  // The script is fixed; the file and the command reach it as arguments.
  const redirect = stdin ? ["/bin/sh", "-c", 'exec "$@" <"$0"', stdin] : [];
  return { id: agent.id, argv: [...redirect, ...argv], cwd, env };
}

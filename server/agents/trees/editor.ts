import { spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { basename } from "node:path";
import { MusterError } from "../../../shared/error.ts";
import type { Spot } from "../../../shared/upkeep.ts";
import { saveSettings, userSettings } from "../../config/settings.ts";
import { editorCall, editorWords, usualEditor } from "../../providers/editors.ts";
import type { Environment } from "../../providers/environment.ts";
import type { Project } from "../project.ts";
import { locate, openTerminal } from "./places.ts";

// An editor that cannot start says so at once. One that can may run for hours.
const START_MS = 1000;

/** `chosen` is the user's own setting. A repository has no say in it. */
export async function editorSetting({ home, environment }: Project) {
  const { editor, error } = userSettings(home);
  if (error) throw new MusterError("invalid", error);
  return { chosen: editor, usual: usualEditor(await environment()) };
}

export async function setEditor(project: Project, command: string) {
  if (command) editorWords(command, await project.environment());
  saveSettings(project.home, { editor: command || undefined });
  return editorSetting(project);
}

// Backslashes stand outside the quotes too, since fish reads them inside.
const quoted = (word: string) => `'${word.replace(/['\\]/g, "'\\$&'")}'`;

function launch(program: string, args: string[], cwd: string, env: Environment) {
  const child = spawn(program, args, { cwd, env, detached: true, stdio: "ignore" });
  child.unref();
  return new Promise<void>((resolve, reject) => {
    const fail = (why: string) =>
      reject(new MusterError("unavailable", `The editor ${program} ${why}. Check its command in Settings.`));
    setTimeout(resolve, START_MS).unref();
    child.on("error", (error) => fail(`did not start (${error.message})`));
    child.on("exit", (code) => (code ? fail(`exited with ${code}`) : resolve()));
  });
}

/** An editor that needs a terminal gets a tile, which is `agent`. */
export async function openInEditor(project: Project, spot: Spot): Promise<{ path: string; agent?: string }> {
  const { chosen, usual } = await editorSetting(project);
  const command = chosen ?? usual;
  if (!command)
    throw new MusterError(
      "unavailable",
      'No editor was found. Name yours in Settings, or with "muster worktree editor COMMAND".',
    );
  const { path, ...site } = await locate(project, spot);
  if (!existsSync(path))
    throw new MusterError("not-found", `${path} is not there: it has been deleted or renamed.`);
  const env = await project.environment();
  const target = { folder: site.folder, ...(spot.file && { file: path, line: spot.line }) };
  const { program, args, needsTerminal } = editorCall(command, env, target);
  if (!needsTerminal) return launch(program, args, site.folder, env).then(() => ({ path }));
  const line = `exec ${[program, ...args].map(quoted).join(" ")}`;
  return {
    path,
    agent: (await openTerminal(project, site, `${basename(program)} ${basename(path)}`, line)).id,
  };
}

import { basename } from "node:path";
import { parse } from "shell-quote";
import which from "which";
import { MusterError } from "../../shared/error.ts";
import type { Environment } from "./environment.ts";

const LIKE_CODE = ["{{folder}}", "--goto", "{{file}}:{{line}}"];
const WITH_COLON = ["{{file}}:{{line}}"];
const WITH_FLAG = ["--line", "{{line}}", "{{file}}"];
const WITH_PLUS = ["+{{line}}", "{{file}}"];

// Its swap file would otherwise lie beside the file, and become part of the work.
const LIKE_VIM = ["--cmd", "set directory-=.", ...WITH_PLUS];

const each = (programs: string, args: string[]) =>
  programs.split(" ").map((program) => [program, args] as const);

/** How each is told a file and a line, in the order that they are looked for. */
const WITH_WINDOW = new Map([
  ...each("code cursor windsurf codium code-insiders", LIKE_CODE),
  ...each("zed zeditor subl", WITH_COLON),
  ...each("idea webstorm pycharm goland rustrover phpstorm rubymine clion kate", WITH_FLAG),
  ...each("gvim mvim", LIKE_VIM),
  ...each("emacs emacsclient gedit", WITH_PLUS),
]);
const IN_TERMINAL = new Map([
  ...each("nvim vim", LIKE_VIM),
  ...each("vi nano micro kak", WITH_PLUS),
  ...each("hx", WITH_COLON),
]);
const NO_WINDOW = ["-nw", "--no-window-system", "-t", "--tty"];

const isInstalled = (program: string, env: Environment) =>
  which.sync(program, { path: env.PATH, nothrow: true });

/** The command that is used while the user has set none. */
export const usualEditor = (env: Environment) =>
  env.VISUAL ||
  [...WITH_WINDOW.keys()].find((program) => isInstalled(program, env)) ||
  env.EDITOR ||
  [...IN_TERMINAL.keys()].find((program) => isInstalled(program, env));

export function editorWords(command: string, env: Environment) {
  const [name, ...args] = parse(command, env);
  if (typeof name !== "string" || !args.every((word) => typeof word === "string"))
    throw new MusterError(
      "invalid",
      `The editor "${command}" must be one program and its arguments. No shell reads it.`,
    );
  const program = isInstalled(name.replace(/^~(?=\/)/, env.HOME ?? "~"), env);
  if (program) return { program, args };
  throw new MusterError(
    "unavailable",
    `The editor "${name}" is not on PATH. Install it, or name another in Settings.`,
  );
}

export type Target = { folder: string; file?: string; line?: number };

/** Paths are whole, so that none is taken for an option, and each stays within its own argument. */
export function editorCall(command: string, env: Environment, { folder, file, line = 1 }: Target) {
  const { program, args } = editorWords(command, env);
  const name = basename(program);
  const isPlaced = args.some((word) => /\{\{(file|folder)\}\}/.test(word));
  const usual = (file && (WITH_WINDOW.get(name) ?? IN_TERMINAL.get(name))) || ["{{file}}"];
  const values: Record<string, string> = { folder, file: file ?? folder, line: String(line) };
  const filled = [...args, ...(isPlaced ? [] : usual)]
    .map((word) => (file ? word : word.replace("{{file}}:{{line}}", "{{file}}")))
    .map((word) => word.replace(/\{\{(\w+)\}\}/g, (whole, key: string) => values[key] ?? whole));
  const needsTerminal =
    IN_TERMINAL.has(name) || (name.startsWith("emacs") && args.some((word) => NO_WINDOW.includes(word)));
  return { program, args: filled, needsTerminal };
}

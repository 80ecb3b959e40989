import { resolve } from "node:path";
import which from "which";
import { MusterError } from "../../shared/error.ts";
import type { Launch, Provider } from "../../shared/provider.ts";
import type { Environment } from "./environment.ts";
import { accountEnvironment, fillIn, isFilled, type Values } from "./variables.ts";

export type Choices = { model?: string; mode?: string; headless: boolean };

const programOf = (provider: Provider, env: Environment) =>
  fillIn(provider.command[0] ?? "", env, { node: process.execPath });

export function locateProgram(provider: Provider, env: Environment, cwd: string) {
  const program = programOf(provider, env);
  return which.sync(program.includes("/") ? resolve(cwd, program) : program, {
    path: accountEnvironment(provider, env).PATH,
    nothrow: true,
  });
}

export function findProgram(provider: Provider, env: Environment, cwd: string) {
  const path = locateProgram(provider, env, cwd);
  if (path) return path;
  const remedy = provider.install
    ? `Install it with: ${provider.install}`
    : "Install it, or correct the provider's command.";
  throw new MusterError(
    "unavailable",
    `${provider.name} is not installed: "${programOf(provider, env)}" is not on PATH. ${remedy}`,
  );
}

export function launchFor(provider: Provider, headless: boolean): Launch {
  const launch = headless ? provider.headless : provider.interactive;
  if (!launch)
    throw new MusterError("invalid", `${provider.name} cannot run headless. Start it interactively.`);
  return launch;
}

export const uses = (launch: Launch, variable: string) =>
  launch.args.flat().some((word) => word.includes(`{{${variable}}}`));

export const hasMcp = (provider: Provider, headless: boolean) =>
  (provider.mcp !== undefined && uses(launchFor(provider, headless), "mcp")) ||
  JSON.stringify([provider.env, provider.files, provider.mirror]).includes("{{mcp.command}}");

export function canResume(provider: Provider, headless: boolean) {
  const launch = headless ? provider.headless : provider.interactive;
  return launch !== undefined && uses(launch, "session");
}

/** Whether the CLI names a new conversation as it is told to. */
export const takesSessionId = ({ interactive, headless }: Provider) =>
  [interactive, headless].some((launch) => launch && uses(launch, "session.new"));

const takesMode = (provider: Provider, launch: Launch) =>
  uses(launch, "mode") || Object.values(provider.modes).some(({ env }) => env);

export function takesPrompt(provider: Provider, headless: boolean) {
  const launch = launchFor(provider, headless);
  return launch.prompt === "stdin" || uses(launch, "prompt");
}

/** Whether it may be given text that Muster composes, which a shell would run. */
export const canBeBriefed = (provider: Provider, headless: boolean) =>
  !provider.shell && takesPrompt(provider, headless);

/** Fills in the defaults. A choice that the provider cannot honour is an error, never dropped. */
export function settleChoices(provider: Provider, { model, mode, headless }: Choices): Choices {
  const launch = launchFor(provider, headless);
  if (model !== undefined && !uses(launch, "model")) {
    throw new MusterError("invalid", `${provider.name} takes no model. Start it without one.`);
  }
  const modes = takesMode(provider, launch) ? Object.keys(provider.modes) : [];
  const named =
    modes.find((id) => id === mode) ??
    modes.find((id) => mode && provider.modes[id]?.aliases?.includes(mode));
  if (mode !== undefined && named === undefined) {
    const remedy =
      modes.length > 0 ? `Its modes are: ${modes.join(", ")}.` : "It declares none, and runs as it is.";
    throw new MusterError("invalid", `${provider.name} has no mode "${mode}". ${remedy}`);
  }
  return {
    headless,
    model: model ?? provider.defaultModel,
    mode: named ?? (modes.length > 0 ? provider.defaultMode : undefined),
  };
}

type CommandInput = Choices & { env: Environment; cwd: string; values: Values };

/** The program and its arguments. No shell ever reads them. */
export function buildArgv(provider: Provider, input: CommandInput) {
  const { env, model = "", mode = "" } = input;
  const values = { ...input.values, model: provider.models.find(({ id }) => id === model)?.value ?? model };
  const lists = new Map([
    ["{{mode}}", provider.modes[mode]?.args ?? []],
    ["{{mcp}}", provider.mcp ?? []],
    ["{{args}}", provider.args ?? []],
  ]);
  const expand = (word: string) => (lists.get(word) ?? [word]).map((part) => fillIn(part, env, values));
  const isEmpty = (word: string) =>
    lists.has(word) ? lists.get(word)?.length === 0 : !isFilled(word, env, values);

  const launch = launchFor(provider, input.headless);
  const leading = [...provider.command.slice(1), ...(uses(launch, "args") ? [] : ["{{args}}"])];
  const args = [...leading, ...launch.args].flatMap((item) => {
    if (typeof item === "string") return expand(item);
    return item.some(isEmpty) ? [] : item.flatMap(expand);
  });
  return [findProgram(provider, env, input.cwd), ...args];
}

import { execFile } from "node:child_process";
import { statSync } from "node:fs";
import { promisify } from "node:util";
import { MusterError, messageOf } from "../../shared/error.ts";
import type { Provider, ProviderSummary } from "../../shared/provider.ts";
import { headline, oneLine } from "../../shared/text.ts";
import { findProgram } from "./command.ts";
import type { Environment } from "./environment.ts";
import type { ProviderEntry } from "./registry.ts";
import { accountEnvironment, fillIn } from "./variables.ts";

const VERSION_CHECK_MS = 15_000;

// Some CLIs take a second to answer, so an answer is kept until the program's file changes.
const versions = new Map<string, Promise<string | undefined>>();

function checkVersion(provider: Provider, path: string, env: Environment, cwd: string) {
  if (!provider.version) return undefined;
  const [command = "", ...args] = provider.version.map((word) => fillIn(word, env));
  const key = JSON.stringify([command, args, path, statSync(path).ctimeMs]);
  const known =
    versions.get(key) ??
    promisify(execFile)(command, args, { env, cwd, timeout: VERSION_CHECK_MS }).then(
      ({ stdout }) => /\d+(\.\d+)+/.exec(stdout)?.[0],
      (cause) => {
        versions.delete(key);
        // Out of time on a busy machine, which says nothing against the CLI.
        if (cause.killed) return undefined;
        const why = headline(oneLine(messageOf(cause)));
        throw new MusterError(
          "unavailable",
          `${provider.name} fails its version check (${why}). Install it again.`,
        );
      },
    );
  versions.set(key, known);
  return known;
}

export async function summarize(
  entry: ProviderEntry,
  env: Environment,
  cwd: string,
): Promise<ProviderSummary> {
  const { name: id, scope, file, value: provider } = entry;
  if (!provider) {
    return {
      id,
      name: id,
      available: false,
      error: entry.error,
      scope,
      file,
      shell: false,
      models: [],
      modes: [],
    };
  }
  const { name, install, shell, defaultModel, defaultMode } = provider;
  const models = provider.models.map((model) => ({ id: model.id, label: model.label ?? model.id }));
  const modes = Object.entries(provider.modes).map(([mode, { label, description }]) => ({
    id: mode,
    label,
    description,
  }));
  const facts = { id, name, scope, file, shell, models, defaultModel, modes, defaultMode };
  let path: string | undefined;
  try {
    path = findProgram(provider, env, cwd);
    const version = await checkVersion(provider, path, accountEnvironment(provider, env), cwd);
    return { ...facts, available: true, path, version, canLogIn: provider.login !== undefined };
  } catch (error) {
    return { ...facts, available: false, error: messageOf(error), ...(path ? { path } : { install }) };
  }
}

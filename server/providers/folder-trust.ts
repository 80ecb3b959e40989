import { existsSync, realpathSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import * as v from "valibot";
import type { FolderTrust } from "../../shared/provider.ts";
import { readJson } from "../config/json-file.ts";
import { PRIVATE_FILE } from "../store/home.ts";
import type { Environment } from "./environment.ts";
import { firstFilled } from "./variables.ts";

const Rules = v.record(v.string(), v.string());
type Rules = v.InferOutput<typeof Rules>;

const real = (path: string) => (existsSync(path) ? realpathSync(path) : resolve(path));

/** A file that cannot be read trusts nothing, and the CLI says what is wrong with it. */
function readRules({ file }: FolderTrust, env: Environment): Rules {
  try {
    return v.parse(Rules, readJson(firstFilled(file, env) ?? ""));
  } catch {
    return {};
  }
}

/** The longest path that covers the folder decides. Undefined if none does. */
function isTrusted(trust: FolderTrust, rules: Rules, folder: string) {
  const covers = ([path, level]: [string, string]) =>
    `${real(folder)}/`.startsWith(join(real(level === trust.parent ? dirname(path) : path), "/"));
  const [, level] =
    Object.entries(rules)
      .filter(covers)
      .sort(([a], [b]) => b.length - a.length)[0] ?? [];
  return level === undefined ? undefined : level === trust.folder || level === trust.parent;
}

/**
 * Lets a CLI trust `cwd` if it trusts `original`, the same folder in the checkout. It is given a copy of its list for
 * this one agent, so the user's own stays as it is.
 */
export function extendTrust(
  trust: FolderTrust,
  env: Environment,
  { cwd, original, support }: { cwd: string; original: string; support: string },
): Environment {
  const rules = readRules(trust, env);
  if (!isTrusted(trust, rules, original) || isTrusted(trust, rules, cwd) !== undefined) return {};
  const file = join(support, "trusted-folders.json");
  writeFileSync(file, JSON.stringify({ ...rules, [cwd]: trust.folder }), { mode: PRIVATE_FILE });
  return { [trust.variable]: file };
}

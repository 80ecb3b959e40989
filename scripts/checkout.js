import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";

export const CHECKOUT = resolve(fileURLToPath(import.meta.url), "../..");

/** @param {string} path */
export const inCheckout = (path) => resolve(CHECKOUT, path);

/** @param {string} path */
export const readJson = (path) => JSON.parse(readFileSync(inCheckout(path), "utf8"));

/**
 * Runs a command in the checkout, and says whether it succeeded.
 * @param {[program: string, ...args: string[]]} command
 * @param {import("node:child_process").SpawnSyncOptions} [options]
 */
export function succeeds([program, ...args], options) {
  return spawnSync(program, args, { cwd: CHECKOUT, stdio: "inherit", ...options }).status === 0;
}

/**
 * Runs npm with its output on stderr, because `npm pack --json` and `muster --json` own stdout.
 * @param {string[]} args
 */
export function npm(...args) {
  // An outer `npm install --global` hands its flags down to `prepare`.
  const here = ["--global=false", "--dry-run=false", "--prefix", CHECKOUT];
  const { npm_config_allow_scripts: _onlyForGlobalInstalls, ...env } = process.env;
  return succeeds(["npm", ...here, ...args], { env, stdio: ["ignore", process.stderr, process.stderr] });
}

/**
 * Node 20 cannot run TypeScript by itself. Vite is loaded late, because it is an installed package.
 * @param {string} path
 */
export async function runTypeScript(path) {
  const { runnerImport } = await import("vite");
  await runnerImport(inCheckout(path));
}

/**
 * Runs a script's steps, and ends on a failure with its message alone.
 * @param {() => unknown} steps
 */
export async function runScript(steps) {
  try {
    await steps();
  } catch (error) {
    console.error(`muster: ${/** @type {Error} */ (error).message}`);
    process.exit(1);
  }
}

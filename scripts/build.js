import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { inCheckout, npm } from "./checkout.js";

export const BIN = "dist/server/muster.js";
const COMMON_SOURCES = ["shared", "package.json", "package-lock.json", "tsconfig.base.json"];
const PARTS = [
  {
    name: "server",
    output: BIN,
    sources: ["server", "providers", "presets", "combos", "demo", "vite.server.config.ts"],
  },
  {
    name: "client",
    output: "dist/client/index.html",
    sources: ["client", "public", "index.html", "vite.config.ts"],
  },
];

/**
 * When a file, or anything in a folder, last changed; 0 if it is missing. A folder's own time shows deletions.
 * @param {string} path
 * @returns {number}
 */
function lastChange(path) {
  const stats = statSync(inCheckout(path), { throwIfNoEntry: false });
  if (!stats?.isDirectory()) return stats?.mtimeMs ?? 0;
  const names = readdirSync(inCheckout(path)).filter((name) => !/\.(test\.ts|tsbuildinfo)$/.test(name));
  return Math.max(stats.mtimeMs, ...names.map((name) => lastChange(join(path, name))));
}

export function buildWhatChanged() {
  for (const { name, output, sources } of PARTS) {
    if (lastChange(output) > Math.max(...[...sources, ...COMMON_SOURCES].map(lastChange))) continue;
    console.error(`Building the ${name}…`);
    if (!npm("run", "--silent", `build:${name}`, "--", "--logLevel", "warn")) {
      throw new Error(`The ${name} could not be built. Mend what Vite reports above, then try again.`);
    }
  }
}

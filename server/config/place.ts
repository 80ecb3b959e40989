import { existsSync, watch as watchFolder } from "node:fs";
import { join } from "node:path";
import { watch } from "chokidar";
import type { Scope } from "../../shared/config.ts";
import type { Database } from "../store/database.ts";
import { stateFolder } from "../store/project-folder.ts";

/** Where config is looked for: the user's home, and the project if there is one. */
export type Place = { home: string; homeDb: Database; root?: string };

export const CONFIG_KINDS = ["providers", "presets", "combos"] as const;
export type ConfigKind = (typeof CONFIG_KINDS)[number];

export function configFolder({ home, root }: Place, scope: Scope, kind: ConfigKind) {
  if (scope === "user") return join(home, kind);
  return root === undefined ? undefined : join(stateFolder(root), kind);
}

export const projectConfigFile = (root: string) => join(stateFolder(root), "config.json");
export const settingsFile = (home: string) => join(home, "settings.json");

/** Undefined if the folder cannot be watched. */
function watchNames(folder: string, names: string[], onChange: () => void) {
  try {
    return watchFolder(folder, (_, name) => name && names.includes(name) && onChange()).on("error", () => {});
  } catch {
    return undefined;
  }
}

/** Watches the config files and folders inside a home or a project's `.muster`. Returns the way to stop. */
export function watchConfig(base: string, onChange: () => void) {
  const names = [...CONFIG_KINDS, "config.json", "settings.json"];
  const watchPresent = () =>
    watch(names.map((name) => join(base, name)).filter(existsSync), { ignoreInitial: true, depth: 0 })
      .on("all", onChange)
      // A folder that cannot be watched is still read at every use.
      .on("error", () => {});
  let present = watchPresent();
  // Chokidar would list `base` again at each write to the database in it.
  const arrivals = watchNames(base, names, () => {
    void present.close();
    present = watchPresent().once("ready", onChange);
    onChange();
  });
  return () => {
    arrivals?.close();
    return present.close();
  };
}

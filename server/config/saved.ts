import { copyFileSync, mkdirSync, rmSync } from "node:fs";
import { basename, join, relative } from "node:path";
import { Combo } from "../../shared/combo.ts";
import type { ConfigFile, FileVersion, Scope } from "../../shared/config.ts";
import { MusterError, parse } from "../../shared/error.ts";
import { type LaunchChoices, overPreset, Preset } from "../../shared/preset.ts";
import { entryNamed, sameName } from "../../shared/saved-name.ts";
import { sha256 } from "../store/digest.ts";
import { PRIVATE_FOLDER } from "../store/home.ts";
import { type ConfigFormat, readConfigFiles } from "./config-files.ts";
import { freeFile, writeJson } from "./json-file.ts";
import { configFolder, type Place } from "./place.ts";
import { trust } from "./trust.ts";

/** `shipped` are the files that come with Muster, by their path. */
export type SavedFormat<T> = ConfigFormat<T> & { shipped: Record<string, unknown> };

export const PRESETS: SavedFormat<Preset> = {
  shipped: import.meta.glob("../../presets/*.json", { import: "default", eager: true }),
  kind: "presets",
  noun: "preset",
  parse: (json, file) => parse(Preset, json, file),
  nameOf: ({ name }) => name,
};

export const COMBOS: SavedFormat<Combo> = {
  shipped: import.meta.glob("../../combos/*.json", { import: "default", eager: true }),
  kind: "combos",
  noun: "combo",
  parse: (json, file) => parse(Combo, json, file),
  nameOf: ({ name }) => name,
};

const listOwn = <T>(place: Place, format: ConfigFormat<T>) => [
  ...readConfigFiles(place, format, "project"),
  ...readConfigFiles(place, format, "user"),
];

const listShipped = <T>(format: SavedFormat<T>) =>
  Object.entries(format.shipped).map(([path, json]): ConfigFile<T> => {
    const value = format.parse(json, path);
    const file = `built-in:${format.kind}/${basename(path)}`;
    return { name: format.nameOf(value), scope: "built-in", file, hash: "", value };
  });

/** The project's come first, and win where names are the same. Any file hides the built-in one of its name. */
export function listSaved<T>(place: Place, format: SavedFormat<T>) {
  const own = listOwn(place, format);
  return [
    ...own,
    ...listShipped(format).filter(({ name }) => !own.some((file) => sameName(file.name, name))),
  ];
}

export function findSaved<T>(place: Place, format: SavedFormat<T>, name: string): T {
  const all = listSaved(place, format);
  const found = entryNamed(all, name);
  if (!found) {
    const known = all.map((entry) => entry.name).join(", ");
    throw new MusterError("not-found", `No ${format.noun} is named "${name}". There are: ${known}.`);
  }
  if (found.error !== undefined) throw new MusterError("refused", found.error);
  return found.value;
}

function unchanged<T>(all: ConfigFile<T>[], seen: FileVersion) {
  const found = all.find(({ file }) => file === seen.file);
  if (found && found.hash !== seen.hash) {
    throw new MusterError(
      "refused",
      `${seen.file} has changed since it was opened. Open it again, or save under another name.`,
    );
  }
  return found;
}

/** Moves the file among the backups, from where a person can take it back. */
export function removeSaved<T>(place: Place, format: SavedFormat<T>, seen: FileVersion) {
  const found = unchanged(listSaved(place, format), seen);
  if (!found) return;
  if (found.scope === "built-in")
    throw new MusterError("refused", `"${found.name}" comes with Muster, and cannot be deleted.`);
  const folder = join(place.home, "backups", format.kind);
  mkdirSync(folder, { recursive: true, mode: PRIVATE_FOLDER });
  copyFileSync(found.file, join(folder, `${Date.now()}-${basename(found.file)}`));
  rmSync(found.file);
}

/** What a person saves is trusted by that act. Saving a built-in one makes a copy, which then hides it. */
export async function save<T>(
  place: Place,
  format: SavedFormat<T>,
  { scope, value, replaces }: { scope: Scope; value: T; replaces?: FileVersion },
): Promise<ConfigFile<T>> {
  const folder = configFolder(place, scope, format.kind);
  if (!folder) throw new MusterError("invalid", `Open a project to save a ${format.noun} in it.`);
  const all = listOwn(place, format);
  const old = replaces && unchanged(all, replaces);
  const name = format.nameOf(value);
  if (
    all.some((entry) => entry !== old && sameName(entry.name, name) && !(old && sameName(old.name, name)))
  ) {
    throw new MusterError(
      "refused",
      `There is already a ${format.noun} named "${name}". Choose another name.`,
    );
  }
  const file = old?.scope === scope ? old.file : freeFile(folder, name);
  const hash = sha256(writeJson(file, value));
  if (old && old.file !== file) removeSaved(place, format, old);
  if (scope === "project" && place.root) await trust(place, [{ path: relative(place.root, file), hash }]);
  return { name, scope, file, hash, value };
}

export const withPreset = (place: Place, choices: LaunchChoices) =>
  overPreset(choices.preset === undefined ? undefined : findSaved(place, PRESETS, choices.preset), choices);

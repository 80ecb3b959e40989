import { existsSync, readFileSync } from "node:fs";
import { relative } from "node:path";
import { writeFileSync } from "atomically";
import * as v from "valibot";
import { MusterError, parse } from "../../shared/error.ts";
import { parseJson } from "../../shared/json.ts";
import type { Role } from "../../shared/preset.ts";
import {
  type ConfigChange,
  ProjectConfig,
  type ProjectConfigFile,
  type RoleChoice,
  Settings,
} from "../../shared/settings.ts";
import { sha256 } from "../store/digest.ts";
import { readJson, readText, writeJson } from "./json-file.ts";
import { type Place, projectConfigFile, settingsFile } from "./place.ts";
import { isTrusted, trust } from "./trust.ts";

const JsonObject = v.looseObject({});

// The one key that starts nothing. Any other might.
const HARMLESS = "stallSeconds";

/** A bad file gives the defaults, and says why. */
function readOptional<S extends v.GenericSchema>(schema: S, file: string | undefined) {
  const defaults = { value: parse(schema, {}, "The default"), json: {}, hash: "", error: undefined };
  if (file === undefined || !existsSync(file)) return defaults;
  try {
    const text = readText(file);
    const json = parse(JsonObject, parseJson(text, file), file);
    return { ...defaults, value: parse(schema, json, file), json, hash: sha256(text) };
  } catch (error) {
    if (!(error instanceof MusterError)) throw error;
    return { ...defaults, error: error.message };
  }
}

function readProjectConfig(place: Place) {
  const file = place.root && projectConfigFile(place.root);
  const read = readOptional(ProjectConfig, file);
  return { ...read, mayRun: () => file !== undefined && isTrusted(place, file, read.hash) };
}

/**
 * An untrusted file runs nothing, and has no say in what is copied or where work lands. `isWithheld` tells that from
 * a project that has set none of these.
 */
export function projectConfig(place: Place) {
  const { value, json, error, mayRun } = readProjectConfig(place);
  const isWithheld = Object.keys(json).some((key) => key !== HARMLESS) && !mayRun();
  const usable = isWithheld
    ? parse(ProjectConfig, { stallSeconds: value.stallSeconds }, "The default")
    : value;
  return { ...usable, isWithheld, error };
}

export function configAsWritten(place: Place): ProjectConfigFile {
  const { value, hash, error, mayRun } = readProjectConfig(place);
  return { ...value, hash, error, isTrusted: hash === "" || mayRun() };
}

/** The file becomes trusted, unless that would cover a part that the editor did not show. */
export async function saveConfig(place: Place & { root: string }, { hash, ...parts }: ConfigChange) {
  const file = projectConfigFile(place.root);
  const before = readProjectConfig(place);
  if (before.error) throw new MusterError("invalid", before.error);
  if (before.hash !== hash)
    throw new MusterError("refused", `${file} has changed since it was shown. Discard your edit to see it.`);
  const isKnown =
    before.mayRun() || Object.keys(before.json).every((key) => key === HARMLESS || key in parts);
  const old = existsSync(file) ? readFileSync(file) : undefined;
  const text = writeJson(file, { ...before.json, ...parts });
  try {
    if (isKnown) await trust(place, [{ path: relative(place.root, file), hash: sha256(text) }]);
  } catch (error) {
    // Saved but not trusted, as when the home's disk is full, it would turn the checks off.
    if (old) writeFileSync(file, old);
    throw error;
  }
  return configAsWritten(place);
}

export function userSettings(home: string) {
  const { value, error } = readOptional(Settings, settingsFile(home));
  return { ...value, error };
}

/** Changes only the parts that are given. It refuses if another part is bad, which only the user can mend. */
export function saveSettings(home: string, parts: Partial<Settings>) {
  const file = settingsFile(home);
  const kept = existsSync(file) ? parse(JsonObject, readJson(file), file) : {};
  const settings = { ...kept, ...parts };
  parse(Settings, settings, file);
  writeJson(file, settings);
}

export function saveRole(home: string, role: Role, choice: RoleChoice | undefined) {
  const { roles, error } = userSettings(home);
  if (error) throw new MusterError("invalid", error);
  const { [role]: _before, ...others } = roles ?? {};
  saveSettings(home, { roles: { ...others, ...(choice && { [role]: choice }) } });
}

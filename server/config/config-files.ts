import { basename } from "node:path";
import type { ConfigFile, Scope } from "../../shared/config.ts";
import { MusterError } from "../../shared/error.ts";
import { parseJson } from "../../shared/json.ts";
import { sha256 } from "../store/digest.ts";
import { jsonFilesIn, readText } from "./json-file.ts";
import { type ConfigKind, configFolder, type Place } from "./place.ts";
import { isTrusted } from "./trust.ts";

export type ConfigFormat<T> = {
  kind: ConfigKind;
  noun: string;
  parse(json: unknown, file: string): T;
  nameOf(value: T): string;
};

function readOne<T>(place: Place, format: ConfigFormat<T>, scope: Scope, file: string): ConfigFile<T> {
  const found = { name: basename(file).replace(/\.json$/i, ""), scope, file, hash: "" };
  try {
    // Read once, so that what is hashed is what runs.
    const text = readText(file);
    found.hash = sha256(text);
    const value = format.parse(parseJson(text, file), file);
    found.name = format.nameOf(value);
    if (scope === "user" || isTrusted(place, file, found.hash)) return { ...found, value };
    return {
      ...found,
      error: `${file} is new or changed, and not trusted yet. Review it with "muster trust".`,
    };
  } catch (error) {
    if (error instanceof MusterError) return { ...found, error: error.message };
    throw error;
  }
}

export function readConfigFiles<T>(place: Place, format: ConfigFormat<T>, scope: Scope) {
  const folder = configFolder(place, scope, format.kind);
  return (folder ? jsonFilesIn(folder) : []).map((file) => readOne(place, format, scope, file));
}

import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { writeFileSync } from "atomically";
import { codeOf, MusterError, messageOf } from "../../shared/error.ts";
import { parseJson } from "../../shared/json.ts";
import { MAX_FILE_BYTES } from "../../shared/limits.ts";
import { ensurePrivateFolder, PRIVATE_FILE } from "../store/home.ts";

export function readText(file: string, maxBytes = MAX_FILE_BYTES) {
  try {
    const stats = statSync(file);
    if (!stats.isFile()) throw new MusterError("invalid", `${file} is not a file.`);
    if (stats.size > maxBytes)
      throw new MusterError("invalid", `${file} is over the limit of ${maxBytes / 2 ** 20} MB.`);
    return new TextDecoder("utf-8", { fatal: true }).decode(readFileSync(file));
  } catch (cause) {
    if (cause instanceof MusterError) throw cause;
    if (codeOf(cause) === "ENOENT")
      throw new MusterError("not-found", `${file} does not exist. Check the path.`);
    const why = cause instanceof TypeError ? "it is not UTF-8 text. Save it as UTF-8" : messageOf(cause);
    throw new MusterError("invalid", `Cannot read ${file}: ${why}.`, { cause });
  }
}

export const readJson = (file: string) => parseJson(readText(file), file);

/** Returns the text written. */
export function writeJson(file: string, value: unknown) {
  const text = `${JSON.stringify(value, null, 2)}\n`;
  ensurePrivateFolder(dirname(file));
  writeFileSync(file, text, { mode: PRIVATE_FILE });
  return text;
}

export function jsonFilesIn(folder: string) {
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return [];
  return readdirSync(folder)
    .filter((name) => /^[^.].*\.json$/i.test(name))
    .sort()
    .map((name) => join(folder, name));
}

/** A file name made from `name` that is not in use. */
export function freeFile(folder: string, name: string) {
  const stem =
    name
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu)
      ?.join("-")
      .slice(0, 50) ?? "untitled";
  for (let copy = 1; ; copy++) {
    const file = join(folder, `${stem}${copy > 1 ? `-${copy}` : ""}.json`);
    if (!existsSync(file)) return file;
  }
}

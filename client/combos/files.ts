import { Combo } from "../../shared/combo.ts";
import { MusterError, parse } from "../../shared/error.ts";
import { parseJson } from "../../shared/json.ts";
import { MAX_FILE_BYTES } from "../../shared/limits.ts";
import { download } from "../ui/download.ts";

export async function readText(file: File) {
  const bytes = await file.arrayBuffer();
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch (cause) {
    throw new MusterError("invalid", `${file.name} is not UTF-8 text. Save it as UTF-8.`, { cause });
  }
}

export async function readCombo(file: File) {
  if (file.size > MAX_FILE_BYTES)
    throw new MusterError("invalid", `${file.name} is over the limit of 100 MB.`);
  return parse(Combo, parseJson(await readText(file), file.name), file.name);
}

export const exportJson = (named: { name: string }) =>
  download(
    new Blob([`${JSON.stringify(named, null, 2)}\n`], { type: "application/json" }),
    `${named.name}.json`,
  );

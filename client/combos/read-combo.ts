import { Combo } from "../../shared/combo.ts";
import { parse } from "../../shared/error.ts";
import { parseJson } from "../../shared/json.ts";
import { refuseIfTooLarge } from "../api/client.ts";
import { readText } from "../ui/files.ts";

export async function readCombo(file: File) {
  refuseIfTooLarge(file);
  return parse(Combo, parseJson(await readText(file), file.name), file.name);
}

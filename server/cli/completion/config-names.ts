import { join } from "node:path";
import * as v from "valibot";
import { jsonFilesIn, readJson } from "../../config/json-file.ts";
import type { ConfigKind } from "../../config/place.ts";
import { stateFolder } from "../../store/project-folder.ts";

const BUILT_IN = import.meta.glob("../../../{providers,presets,combos}/*.json", {
  import: "default",
  eager: true,
});

const Named = v.object({ id: v.optional(v.string()), name: v.string() });

function jsonIfAny(file: string) {
  try {
    return readJson(file);
  } catch {
    // `muster doctor` says what is wrong with it.
    return undefined;
  }
}

/** The names alone, which need neither trust nor the home's database. The project's come first. */
export function configNames(kind: ConfigKind, home: string, root: string | undefined) {
  const folders = root === undefined ? [home] : [stateFolder(root), home];
  return [
    ...folders.flatMap((folder) => jsonFilesIn(join(folder, kind))).map(jsonIfAny),
    ...Object.entries(BUILT_IN).flatMap(([file, json]) => (file.includes(`/${kind}/`) ? [json] : [])),
  ].filter((json) => v.is(Named, json));
}

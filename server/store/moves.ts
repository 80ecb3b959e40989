import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { sha256 } from "./digest.ts";
import { ensurePrivateFolder, PRIVATE_FILE } from "./home.ts";

// A running agent has its project's path in its environment and its arguments, where nothing can change it.

const noteOf = (home: string, path: string) => join(home, "moves", sha256(path));

export function noteMove(home: string, from: string, to: string) {
  ensurePrivateFolder(join(home, "moves"));
  writeFileSync(noteOf(home, from), to, { mode: PRIVATE_FILE });
}

/** Where the project that was at `path` now is. That is `path` itself, unless it is gone and was opened elsewhere. */
export function afterMoves(home: string, path: string) {
  const seen = new Set<string>();
  let place = path;
  while (!existsSync(place) && !seen.has(place) && existsSync(noteOf(home, place))) {
    seen.add(place);
    place = readFileSync(noteOf(home, place), "utf8");
  }
  return place;
}

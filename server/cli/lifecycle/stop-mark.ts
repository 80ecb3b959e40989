import { randomUUID } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { PRIVATE_FILE } from "../../store/home.ts";

// How a command that waits tells `muster stop` from a restart or a crash.

const markFile = (home: string) => join(home, "last-stop");

/** Differs after each stop. */
export function stopMark(home: string) {
  try {
    return readFileSync(markFile(home), "utf8");
  } catch {
    return undefined;
  }
}

/** A full disk must not keep Muster from stopping. */
export function markStop(home: string) {
  try {
    writeFileSync(markFile(home), randomUUID(), { mode: PRIVATE_FILE });
  } catch {}
}

import { rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { PRIVATE_FILE } from "../../store/home.ts";

// A manager restarts a crashed server after two seconds, and launchd cannot call that off without unloading the
// service. So a stop that finds the server down leaves a note, and the restarted service reads it and ends.

// Well past those two seconds on a busy machine, and well before the next login.
const HOLDS_MS = 30_000;

const noteFile = (home: string) => join(home, "stay-down");

/** A full disk must not keep Muster from stopping. */
export function callOffRestart(home: string) {
  try {
    writeFileSync(noteFile(home), "", { mode: PRIVATE_FILE });
  } catch {}
}

export const allowStart = (home: string) => rmSync(noteFile(home), { force: true });

/** True once for each note. */
export function takeCallOff(home: string) {
  const note = statSync(noteFile(home), { throwIfNoEntry: false });
  allowStart(home);
  return note !== undefined && Math.abs(Date.now() - note.mtimeMs) < HOLDS_MS;
}

import { spawn } from "node:child_process";
import { statSync } from "node:fs";
import { join } from "node:path";
import { backupFile } from "../store/backup/backup-file.ts";
import { databaseFile } from "../store/project-folder.ts";

// SQLite checks this much, and a backup of it, in about a tenth of a second.
const CHECKED_FIRST_BYTES = 24 * 1024 * 1024;
const CHECK_SCRIPT = join(import.meta.dirname, "check-files.js");

const doubted = new Set<string>();

/** A large record opens at once and is checked meanwhile, unless such a check has failed before. */
export const isCheckedFirst = (root: string) =>
  doubted.has(root) ||
  (statSync(databaseFile(root), { throwIfNoEntry: false })?.size ?? 0) < CHECKED_FIRST_BYTES;

/** Calls `onDoubt` unless the record and its backup prove sound. Returns the way to stop. */
export function checkMeanwhile(home: string, root: string, onDoubt: () => void) {
  const files = [databaseFile(root), backupFile(home, root)];
  const check = spawn(process.execPath, [CHECK_SCRIPT, ...files], { stdio: "ignore" });
  // A failed spawn also closes, with a code.
  check
    .on("error", () => {})
    .on("close", (code) => {
      if (code === 0 || check.killed) return;
      doubted.add(root);
      onDoubt();
    });
  return () => check.kill();
}

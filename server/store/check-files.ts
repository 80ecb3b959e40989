// A process of its own, since SQLite's check cannot be paused. It fails unless each named database is sound.
import { setPriority } from "node:os";
import Sqlite from "better-sqlite3";
import { isSound, READ_WAIT_MS } from "./connection.ts";

setPriority(19);
const files = process.argv
  .slice(2)
  .map((file) => new Sqlite(file, { readonly: true, timeout: READ_WAIT_MS }));
process.exitCode = files.every(isSound) ? 0 : 1;

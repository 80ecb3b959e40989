import { closeSync, openSync, readSync, statSync } from "node:fs";
import { beginsTurn, fieldsOf, type Reports, withReport } from "./reports.ts";

const MAX_READ_BYTES = 1024 * 1024;

/** Follows the file to which an agent's hooks append their reports, one a line. */
export class HookReports {
  reports: Reports = {};
  /** The latest value of every field. */
  readonly fields: Record<string, string> = {};
  readonly #file: string;
  #offset = 0;

  constructor(file: string) {
    this.#file = file;
  }

  /** True if a turn began in the new lines. */
  read() {
    const size = statSync(this.#file, { throwIfNoEntry: false })?.size ?? 0;
    if (size <= this.#offset) return false;
    const bytes = Buffer.alloc(Math.min(size - this.#offset, MAX_READ_BYTES));
    const file = openSync(this.#file, "r");
    readSync(file, bytes, { position: this.#offset });
    closeSync(file);
    const whole = bytes.lastIndexOf("\n") + 1 || (bytes.length === MAX_READ_BYTES ? bytes.length : 0);
    this.#offset += whole;

    let began = false;
    for (const line of bytes.toString("utf8", 0, whole).split("\n").filter(Boolean)) {
      const next = withReport(this.reports, line);
      began ||= beginsTurn(this.reports, next);
      this.reports = next;
      Object.assign(this.fields, fieldsOf(line));
    }
    return began;
  }
}

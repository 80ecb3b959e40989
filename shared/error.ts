import * as v from "valibot";

export type ErrorKind = "invalid" | "not-found" | "refused" | "unavailable" | "unpaired";

/** A failure that a person can act on: its message names the cause and the next step, in one line. */
export class MusterError extends Error {
  readonly kind: ErrorKind;

  constructor(kind: ErrorKind, message: string, options?: ErrorOptions) {
    super(message, options);
    this.kind = kind;
  }
}

export const isDiskFull = (error: unknown) => /^(ENOSPC|EDQUOT|SQLITE_FULL)$/.test(codeOf(error) ?? "");

export const fullDisk = (path?: string) =>
  `The disk ${path ? `that holds ${path} ` : ""}is full. Make room on it, then try again.`;

export function messageOf(error: unknown) {
  if (!(error instanceof Error)) return String(error);
  // Any write can meet this. A watcher past the system's limit has the same code.
  const isOfWrite = isDiskFull(error) && !("syscall" in error && error.syscall === "watch");
  return isOfWrite ? fullDisk("path" in error ? String(error.path) : undefined) : error.message;
}

/** The `code` of a system or SQLite error. */
export const codeOf = (error: unknown) =>
  error instanceof Error && "code" in error ? String(error.code) : undefined;

// A rejected value may be megabytes long.
const ISSUE_CHARS = 300;

function describeIssue(issue: v.BaseIssue<unknown>) {
  const path = v.getDotPath(issue);
  if (path && issue.received === "undefined") return `"${path}" is missing`;
  if (path && issue.expected === "never") return `"${path}" is not a known field`;
  return `${path ? `"${path}": ` : ""}${issue.message.slice(0, ISSUE_CHARS)}`;
}

/** Parses input at an edge. `what` names it in the error. */
export function parse<S extends v.GenericSchema>(schema: S, input: unknown, what: string): v.InferOutput<S> {
  const result = v.safeParse(schema, input, { abortPipeEarly: true });
  if (result.success) return result.output;
  const causes = result.issues.slice(0, 5).map(describeIssue).join("; ");
  throw new MusterError("invalid", `${what} is not valid: ${causes}.`);
}

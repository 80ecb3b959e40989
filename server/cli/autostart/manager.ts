import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { codeOf, MusterError, messageOf } from "../../../shared/error.ts";
import { oneLine } from "../../../shared/text.ts";

/** What a service runs. */
export type Launch = { argv: string[]; env: Record<string, string> };

/** One home's service, as systemd or launchd keeps it. */
export type Manager = {
  kind: "systemd" | "launchd";
  name: string;
  file: string;
  textOf(launch: Launch): string;
  /** These arguments as they stand in the file. */
  argumentsText(argv: string[]): string;
  /** Fails, and changes nothing, if the user has no such manager. */
  reach(): Promise<unknown>;
  /** Takes up the file as it is now. */
  enable(): Promise<unknown>;
  disable(): Promise<unknown>;
  isEnabled(): Promise<boolean>;
  start(): Promise<unknown>;
  /** Undefined while it runs nothing. */
  pid(): Promise<number | undefined>;
};

const ANSWER_MS = 30_000;

/** Gives its output. */
export async function ask(program: string, ...args: string[]) {
  try {
    return (await promisify(execFile)(program, args, { timeout: ANSWER_MS })).stdout;
  } catch (cause) {
    const why = codeOf(cause) === "ENOENT" ? `${program} is not on PATH` : oneLine(messageOf(cause));
    throw new MusterError("unavailable", `${why.replace(/\.$/, "")}.`, { cause });
  }
}

export const succeeds = (asked: Promise<unknown>) =>
  asked.then(
    () => true,
    () => false,
  );

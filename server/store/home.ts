import {
  accessSync,
  chmodSync,
  constants,
  existsSync,
  lstatSync,
  mkdirSync,
  realpathSync,
  statSync,
} from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { codeOf, isDiskFull, MusterError } from "../../shared/error.ts";
import { sha256 } from "./digest.ts";

export const PRIVATE_FILE = 0o600;
export const PRIVATE_FOLDER = 0o700;
const STICKY = 0o1000;

/** Resolves links in the part of the path that exists, so that every spelling names one instance. */
const canonical = (path: string): string =>
  existsSync(path) ? realpathSync(path) : join(canonical(dirname(path)), basename(path));

/** The folder of this instance: `MUSTER_HOME`, or `~/.muster`. */
export const findHome = (given = process.env.MUSTER_HOME) =>
  canonical(resolve(given || join(homedir(), ".muster")));

export const homeDatabaseFile = (home: string) => join(home, "home.db");

export function ensurePrivateFolder(folder: string) {
  try {
    mkdirSync(folder, { recursive: true, mode: PRIVATE_FOLDER });
    accessSync(folder, constants.W_OK);
    const { mode } = statSync(folder);
    // Making a folder such as /tmp private would break every other program.
    if (mode & STICKY)
      throw new MusterError("refused", `${folder} is shared with other users. Use a folder of your own.`);
    if (mode & 0o077) chmodSync(folder, PRIVATE_FOLDER);
  } catch (cause) {
    if (cause instanceof MusterError || isDiskFull(cause)) throw cause;
    throw new MusterError(
      "unavailable",
      `Cannot write to ${folder} (${codeOf(cause)}). Make it a folder that you can write to, or use another one.`,
      { cause },
    );
  }
  return folder;
}

/** Not under the home, because a long socket path is cut silently; not under TMPDIR, which differs between processes. */
export function socketPath(home: string, name: "server" | "host") {
  const uid = process.getuid?.();
  const folder = `/tmp/muster-${sha256(`${uid}:${home}`).slice(0, 16)}`;
  const found = lstatSync(folder, { throwIfNoEntry: false });
  if (found && (!found.isDirectory() || found.uid !== uid)) {
    throw new MusterError("refused", `${folder} is not a folder of yours. Have it removed, then try again.`);
  }
  return join(folder, `${name}.sock`);
}

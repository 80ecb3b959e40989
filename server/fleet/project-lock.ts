import { rmSync } from "node:fs";
import { join } from "node:path";
import * as v from "valibot";
import { MusterError } from "../../shared/error.ts";
import { readJson, writeJson } from "../config/json-file.ts";
import { type Lock, tryLock } from "../store/lock.ts";
import { prepareStateFolder, stateFolder } from "../store/project-folder.ts";

const Holder = v.object({ home: v.string(), pid: v.number(), project: v.optional(v.string()) });

const lockFile = (root: string) => join(stateFolder(root), "server.lock");

/** Undefined until a server has said who it is. */
function holderOf(root: string) {
  try {
    return v.parse(Holder, readJson(`${lockFile(root)}.json`));
  } catch {
    return undefined;
  }
}

/** The id under which a server last opened this folder, wherever it then was. */
export const lastDriverOf = (root: string) => holderOf(root)?.project;

function describeHolder(root: string) {
  const holder = holderOf(root);
  return holder ? ` (MUSTER_HOME=${holder.home}, pid ${holder.pid})` : "";
}

/** One server drives a project. */
export function lockProject(home: string, root: string, project: string): Lock {
  prepareStateFolder(home, root);
  const file = lockFile(root);
  const holderFile = `${file}.json`;
  const lock = tryLock(file);
  if (!lock) {
    throw new MusterError(
      "refused",
      `${root} is driven by another Muster${describeHolder(root)}. Use that one, or stop it.`,
    );
  }
  try {
    // Removed first, so that a link in its place is never followed.
    rmSync(holderFile, { force: true });
    writeJson(holderFile, { home, pid: process.pid, project });
  } catch (error) {
    // Or the next try, once the disk has room, would take this server for another.
    lock.release();
    throw error;
  }
  return lock;
}

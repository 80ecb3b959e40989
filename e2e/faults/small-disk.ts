import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, rmSync, statfsSync, writeFileSync } from "node:fs";
import { codeOf } from "../../shared/error.ts";
import type { Muster } from "../fixtures/muster.ts";

const SIZE = 32 * 1024 * 1024;
const OWN_MOUNTS = ["--map-current-user", "--keep-caps", "--mount"];
// The shell's own folder is still the one that the mount covers.
const MOUNT = `cd "$1" && mount -t tmpfs -o size=${SIZE},mode=700 tmpfs "$1" && cp -a . "$1" && echo && exec cat`;

/** False on macOS, and where a user may have no mounts of their own. */
export const hasSmallDisks = () =>
  spawnSync("unshare", [...OWN_MOUNTS, "mount", "-t", "tmpfs", "tmpfs", "/tmp"]).status === 0;

/** Puts a folder on a small disk in memory, which only this Muster sees. Call before it starts. */
export async function onSmallDisk(muster: Muster, folder: string) {
  mkdirSync(folder, { recursive: true });
  const holder = spawn("unshare", [...OWN_MOUNTS, "sh", "-c", MOUNT, "sh", folder], {
    stdio: ["pipe", "pipe", "inherit"],
  });
  await once(holder.stdout, "data");
  muster.runThrough("nsenter", `--target=${holder.pid}`, "--user", "--mount", "--preserve-credentials");
  muster.env.MUSTER_PROJECT = muster.project;
  const seen = (path: string) => `/proc/${holder.pid}/root${path}`;
  const filler = seen(`${folder}/filler`);

  return {
    /** The path by which the test reaches what Muster has at `path`. */
    seen,
    fill() {
      const { blocks, bsize } = statfsSync(seen(folder));
      if (blocks * bsize !== SIZE) throw new Error(`${folder} is not on the small disk.`);
      try {
        writeFileSync(filler, Buffer.alloc(SIZE), { flag: "a" });
      } catch (error) {
        if (codeOf(error) !== "ENOSPC") throw error;
      }
    },
    free: () => rmSync(filler),
    close: () => void holder.stdin.end(),
  };
}

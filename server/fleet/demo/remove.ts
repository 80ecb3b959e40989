import { existsSync, readdirSync } from "node:fs";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { MusterError } from "../../../shared/error.ts";
import { forgetTrust } from "../../config/trust.ts";
import { stopAll } from "../../runs/steering/control.ts";
import { backupFile } from "../../store/backup/backup-file.ts";
import { worktreeRows } from "../../worktrees/queries.ts";
import type { Fleet } from "../fleet.ts";

export const demosFolder = (home: string) => join(home, "demos");

export function listDemos(home: string) {
  const folder = demosFolder(home);
  const names = existsSync(folder) ? readdirSync(folder) : [];
  return names.filter((name) => name.startsWith("demo-shop-")).map((name) => join(folder, name));
}

/** Stops it and takes it off the list. Returns the worktrees that Muster made for it. */
async function closeDemo(fleet: Fleet, id: string) {
  // One that does not open has nothing running that Muster could stop.
  const project = await fleet.project(id).catch(() => undefined);
  if (project) await stopAll(project);
  const trees = project?.store.read((db) => worktreeRows(db)) ?? [];
  await fleet.removeProject(id);
  return trees
    .filter(({ driver, kind, removedAt }) => driver === id && kind !== "adopted" && !removedAt)
    .map(({ path }) => path);
}

/** Takes the paths that the person was shown, so that a demo made since then stays. */
export async function removeDemos(fleet: Fleet, paths: string[]) {
  const demos = listDemos(fleet.home);
  const stranger = paths.find((path) => !demos.includes(path));
  if (stranger !== undefined)
    throw new MusterError("not-found", `${stranger} is not a demo. Nothing was removed.`);
  for (const path of paths) {
    const known = fleet.projects().find((project) => project.path === path);
    const trees = known ? await closeDemo(fleet, known.id) : [];
    await forgetTrust(fleet.homeDb, path);
    const backups = ["", "-wal", "-shm"].map((suffix) => backupFile(fleet.home, path) + suffix);
    for (const doomed of [...trees, ...backups, path]) await rm(doomed, { recursive: true, force: true });
  }
}

import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Snapshot } from "../../shared/worktree.ts";
import { present } from "../store/ids.ts";
import { scratchPlace } from "../store/test-store.ts";
import { snapshot } from "./snapshots/snapshot.ts";

const ENV = {
  PATH: process.env.PATH,
  GIT_AUTHOR_NAME: "Test",
  GIT_AUTHOR_EMAIL: "test@localhost",
  GIT_COMMITTER_NAME: "Test",
  GIT_COMMITTER_EMAIL: "test@localhost",
};

/** What a person would do in a folder. */
export const inFolder = (folder: string) => ({
  sh: (script: string) =>
    execFileSync("sh", ["-ec", script], { cwd: folder, env: ENV, encoding: "utf8", stdio: "pipe" }),
  read: (name: string) => readFileSync(join(folder, name), "utf8"),
  write(files: Record<string, string>) {
    for (const [name, text] of Object.entries(files)) {
      mkdirSync(dirname(join(folder, name)), { recursive: true });
      writeFileSync(join(folder, name), text);
    }
  },
});

/** A project that is a repository, with these files as its one commit if any are given. */
export async function scratchRepository(files?: Record<string, string>) {
  const place = { ...(await scratchPlace()), id: "project" };
  const user = inFolder(place.root);
  user.write(files ?? {});
  user.sh(`git init -q -b main; git config gc.auto 0; ${files ? "git add -A; git commit -qm first" : ""}`);
  const take = async (folder = place.root): Promise<Snapshot> =>
    present((await snapshot(place, folder)) ?? undefined);
  return { place, root: place.root, take, ...user };
}

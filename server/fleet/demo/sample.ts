import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { git } from "../../worktrees/git/git.ts";

const FILES = import.meta.glob<string>("../../../demo/{repository,config,agent}/**/*", {
  query: "?raw",
  import: "default",
  eager: true,
});

/** Where each folder of `demo/` goes. */
const PLACES: Record<string, string> = { repository: ".", config: ".muster", agent: ".muster/agent" };

// The repository's own, so that the user needs no identity, and none of their keys, hooks or filters takes part.
const GIT_SETTINGS = {
  "user.name": "Muster demo",
  "user.email": "demo@muster.invalid",
  "commit.gpgSign": "false",
  "core.hooksPath": ".git/hooks",
  "core.autocrlf": "false",
  "core.excludesFile": "/dev/null",
  "core.attributesFile": "/dev/null",
};

/** Makes the sample repository, with one commit, in an empty folder. */
export async function writeSample(folder: string) {
  for (const [source, text] of Object.entries(FILES)) {
    const [part = "", ...path] = source.replace("../../../demo/", "").split("/");
    const file = join(folder, PLACES[part] ?? part, ...path);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, text);
  }
  await git(folder, ["init", "--quiet", "--template=", "--initial-branch=main"]);
  for (const [key, value] of Object.entries(GIT_SETTINGS)) await git(folder, ["config", key, value]);
  await git(folder, ["add", "--all"]);
  await git(folder, ["commit", "--quiet", "--message=Open the shop"]);
}

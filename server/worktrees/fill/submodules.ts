import { existsSync } from "node:fs";
import { join } from "node:path";
import { messageOf } from "../../../shared/error.ts";
import { commitOf, git, readable, SUBMODULE, splitZ } from "../git/git.ts";

const CLONE_MS = 120_000;

type Submodule = { name: string; path: string };

/** The commit that a submodule is to be on, where that may differ from the one in the index. */
export type Pinned = (path: string) => Promise<string | undefined>;

async function submodulesIn(top: string): Promise<Submodule[]> {
  if (!existsSync(join(top, ".gitmodules"))) return [];
  const list = ["config", "-z", "--file", ".gitmodules", "--get-regexp", String.raw`^submodule\..*\.path$`];
  const named = splitZ(readable(await git(top, list, { mayDecline: true }))).map((entry) => {
    const [key = "", path = ""] = entry.split("\n");
    return { name: key.slice("submodule.".length, -".path".length), path };
  });
  // The file may name any path. The index says which of them are submodules.
  const entries = splitZ(readable(await git(top, ["ls-files", "-z", "--stage"])));
  const links = entries
    .filter((line) => line.startsWith(SUBMODULE))
    .map((line) => line.slice(line.indexOf("\t") + 1));
  return named.filter(({ path }) => links.includes(path));
}

/** With settings for this call alone: `git submodule init` would write them to the user's config. */
function update(top: string, { name, path }: Submodule, more: Record<string, string> = {}) {
  const settings = Object.entries({ [`submodule.${name}.active`]: "true", ...more });
  const env = Object.fromEntries([
    ["GIT_CONFIG_COUNT", String(settings.length)],
    ...settings.flatMap(([key, value], at) => [
      [`GIT_CONFIG_KEY_${at}`, key],
      [`GIT_CONFIG_VALUE_${at}`, value],
    ]),
  ]);
  const args = ["submodule", "--quiet", "update", "--", `:(literal)${path}`];
  return git(top, args, { env, timeoutMs: CLONE_MS });
}

/** From the source's own copy, which needs no network and has the commits that were never pushed. */
async function cloneFrom(local: string, top: string, submodule: Submodule) {
  const folder = join(top, submodule.path);
  const settings = { [`submodule.${submodule.name}.url`]: local, "protocol.file.allow": "always" };
  const isWhole = await update(top, submodule, settings).then(
    () => true,
    () => false,
  );
  const origin = readable(await git(local, ["config", "remote.origin.url"], { mayDecline: true })).trim();
  if (origin && isCloned(folder)) await git(folder, ["config", "--", "remote.origin.url", origin]);
  return isWhole;
}

const isCloned = (folder: string) => existsSync(join(folder, ".git"));

async function ready(top: string, source: string, submodule: Submodule, pinned?: Pinned) {
  const [local, folder] = [join(source, submodule.path), join(top, submodule.path)];
  if (!isCloned(local) || !(await cloneFrom(local, top, submodule))) await update(top, submodule);
  // With `update = none` it is meant to stay empty.
  if (!isCloned(folder)) return [];
  const commit = await pinned?.(submodule.path);
  if (commit && commit !== (await commitOf(folder)))
    await git(folder, ["checkout", "--quiet", "--detach", commit]);
  return readySubmodules(folder, local);
}

/** Checks out the submodules of the tree at `top`, nested ones too. Gives a note for each that is not ready. */
export async function readySubmodules(top: string, source: string, pinned?: Pinned): Promise<string[]> {
  const notes: string[] = [];
  const note = (what: string) => (error: unknown) => {
    notes.push(`${what} not ready: ${messageOf(error)}. Run "git submodule update --init" in the worktree.`);
    return [];
  };
  for (const submodule of await submodulesIn(top).catch(note("The submodules are")))
    notes.push(
      ...(await ready(top, source, submodule, pinned).catch(note(`The submodule ${submodule.path} is`))),
    );
  return notes;
}

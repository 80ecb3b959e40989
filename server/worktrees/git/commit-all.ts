import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { MusterError, messageOf } from "../../../shared/error.ts";
import { named, withoutControls } from "../../../shared/text.ts";
import { entryAt, pathspecs } from "../snapshots/private-index.ts";
import { withIndexCopy } from "../snapshots/whole-snapshot.ts";
import { git, hookEvents, pathIn, rawOf, readable, splitZ } from "./git.ts";
import { requireCheckout, type TreePlace } from "./repository.ts";

const HOOKS_MS = 600_000;
const SAID_CHARS = 2000;

const notCommitted = (why: string) => new MusterError("refused", `Nothing was committed: ${why}`);

/** The checkout's hooks. A relative `core.hooksPath` would otherwise name those that an agent can edit. */
async function usersHooks({ root }: TreePlace) {
  const { top, common } = await requireCheckout(root);
  // The last value is the one with which Muster turns hooks off.
  const paths = splitZ(
    readable(await git(top, ["config", "-z", "--type=path", "--get-all", "core.hooksPath"])),
  );
  return resolve(top, paths.at(-2) ?? join(common, "hooks"));
}

async function refuseMarkers(top: string) {
  const unmerged = splitZ(await git(top, ["diff-files", "-z", "--name-only", "--diff-filter=U"]));
  const marked = unmerged.filter(
    (path) =>
      entryAt(top, path)?.isFile() && /^(<{7}|>{7}) /m.test(readFileSync(pathIn(top, path), "latin1")),
  );
  if (marked.length > 0) throw notCommitted(`conflict markers are still in ${named(marked.map(readable))}.`);
}

const refuseNameless = (top: string) =>
  git(top, ["var", "GIT_AUTHOR_IDENT"]).catch(() => {
    throw notCommitted('git does not know who you are. Set user.name and user.email with "git config".');
  });

/** Commits every change in a tree. If a hook refuses, what the user had staged is as it was. */
export async function commitAll(
  place: TreePlace,
  top: string,
  message: string,
  environment: Record<string, string>,
) {
  const [hooksPath] = await Promise.all([usersHooks(place), refuseMarkers(top), refuseNameless(top)]);
  const hooks = [`core.hooksPath=${hooksPath}`, ...hookEvents(true)].flatMap((setting) => ["-c", setting]);
  await withIndexCopy(place, top, async (index) => {
    const env = { PATH: environment.PATH ?? "", GIT_INDEX_FILE: index };
    await git(top, ["add", "--all", "--sparse", ...pathspecs(place, top)], { env, mayDecline: true });
    const commit = [...hooks, "commit", "--quiet", "--cleanup=whitespace", "--file=-"];
    await git(top, commit, { env, input: rawOf(message), timeoutMs: HOOKS_MS }).catch((error: Error) => {
      // Its first line is the command, and the rest is what git and the hooks said.
      const said = withoutControls(stripVTControlCharacters(readable(messageOf(error.cause)))).replace(
        /.*\n/,
        "",
      );
      throw notCommitted(said.trim().slice(-SAID_CHARS) || "a hook refused it, without a word.");
    });
  });
  await git(top, ["reset", "--quiet"]);
}

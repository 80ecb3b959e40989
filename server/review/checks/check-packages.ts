import { basename } from "node:path";
import { named } from "../../../shared/text.ts";
import type { Code, Work } from "../../../shared/work.ts";
import type { Project } from "../../agents/project.ts";
import { projectConfig } from "../../config/settings.ts";
import { forkPoint } from "../../worktrees/git/branches.ts";
import { git, readable, splitZ } from "../../worktrees/git/git.ts";
import { withSnapshots } from "../../worktrees/git/merging.ts";
import { worktreeRow } from "../../worktrees/queries.ts";

const LISTS_PACKAGES =
  /^(package\.json|(package-lock|npm-shrinkwrap|composer)\.json|pnpm-(lock|workspace)\.yaml|.*\.lockb?|go\.(mod|sum)|Gemfile|pyproject\.toml|requirements.*\.txt)$/;
const PACKAGES = /(^|\/)(node_modules|vendor|\.?venv)\/?$/;
// A Python environment names its own path, so in a copy it would still lead to the original.
const MOVABLE_PACKAGES = /(^|\/)(node_modules|vendor)\/?$/;
const NOT_FROM_SETUP = /(^|\/)(\.muster|\.cache|\.idea|\.vscode|\.turbo|coverage|__pycache__)\/$/;

async function ignoredIn(folder: string) {
  const list = ["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"];
  return splitZ(readable(await git(folder, list)));
}

export const packagesIn = async (folder: string) =>
  (await ignoredIn(folder)).filter((path) => PACKAGES.test(path));

/** In the whole repository, since a workspace's lock file may lie above the project. */
async function packageListsChanged(project: Project, from: string, to: string) {
  const changed = await withSnapshots(project, ["diff-tree", "-r", "-z", "--name-only", from, to, "--"]);
  return splitZ(readable(changed)).filter((path) => LISTS_PACKAGES.test(basename(path)));
}

/** Whether a copy gets all that a set-up may have made in this folder. */
async function isCopiedWhole(folder: string) {
  const made = (await ignoredIn(folder)).filter(
    (path) => PACKAGES.test(path) || (path.endsWith("/") && !NOT_FROM_SETUP.test(path)),
  );
  return made.length > 0 && made.every((path) => MOVABLE_PACKAGES.test(path));
}

type Supply = { source: string; setup?: string; note?: string };

/** Where the copy's ignored files come from, and whether its packages have to be installed afresh. */
export async function supplyFor(
  project: Project,
  { folder, worktree }: Work,
  code: Code,
  merged: string,
): Promise<Supply> {
  const { root } = project;
  const { setup } = projectConfig(project).worktree;
  if (setup) {
    const isUnready = worktree && project.store.read((db) => worktreeRow(db, worktree)).awaitsSetupOf;
    if (!folder || isUnready) return { source: root, setup };
    // An agent may have edited a list of packages, and installed nothing.
    const fork = (await forkPoint(root, code.base, code.head)) ?? code.base;
    const changed = await Promise.all(
      [fork, code.tree].map((from) => packageListsChanged(project, from, merged)),
    );
    const isReady = changed.flat().length === 0 && (await isCopiedWhole(folder));
    return { source: folder, setup: isReady ? undefined : setup };
  }
  const own = folder ? await packagesIn(folder) : [];
  const ofRoot = own.length > 0 ? [] : await packagesIn(root);
  const [source, packages] = folder && ofRoot.length === 0 ? [folder, own] : [root, ofRoot];
  const changed =
    packages.length > 0
      ? await packageListsChanged(project, source === folder ? code.tree : code.base, merged)
      : [];
  const bound = packages.find((path) => !MOVABLE_PACKAGES.test(path));
  const doubt =
    changed.length > 0
      ? `The merge changes ${named(changed, 3)}, but the packages are those installed in ${source}.`
      : bound && `${bound} was made in ${source}, and may load the code that is there.`;
  return { source, note: doubt && `${doubt} Set worktree.setup to install packages afresh.` };
}

import { posix } from "node:path";
import { messageOf } from "../../../shared/error.ts";
import type { StartingPoints } from "../../../shared/worktree.ts";
import { projectConfig } from "../../config/settings.ts";
import { whyUnconfigured } from "../../worktrees/fill/fill.ts";
import { listBranches } from "../../worktrees/git/branch-list.ts";
import { checkedOutTrees } from "../../worktrees/git/branches.ts";
import { git, readable, splitZ } from "../../worktrees/git/git.ts";
import { startingPoint } from "../../worktrees/worktrees.ts";
import type { Project } from "../project.ts";
import { defaultBase } from "../work.ts";

const MANIFESTS = ["package.json", "Cargo.toml", "go.mod", "pyproject.toml", "pom.xml", "build.gradle*"];
const FOLDERS_OFFERED = 200;

/** The packages of a monorepo. */
async function packageFolders(root: string) {
  const found = await git(root, ["ls-files", "-z", "--", ...MANIFESTS.map((name) => `*/${name}`)]);
  return [...new Set(splitZ(readable(found)).map(posix.dirname))].slice(0, FOLDERS_OFFERED);
}

/** What a launch can choose from. */
export async function startingPoints(project: Project): Promise<StartingPoints> {
  const { root } = project;
  const main = await startingPoint(root).catch(messageOf);
  if (typeof main === "string") return { lacks: main, branches: [], trees: [], folders: [] };
  const [{ local, remote }, trees, folders, base] = await Promise.all([
    listBranches(root),
    checkedOutTrees(root),
    packageFolders(root),
    // On no branch, and with no trunk, the user has to choose one.
    defaultBase(project).catch(() => undefined),
  ]);
  return {
    base,
    folders,
    setup: projectConfig(project).worktree.setup,
    warning: whyUnconfigured(project),
    branches: [...local.map((name) => ({ name })), ...remote.map((name) => ({ name, isRemote: true }))],
    trees: trees.map((tree) => ({ ...tree, isCheckout: tree.top === main.top })),
  };
}

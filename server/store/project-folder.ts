import { execFileSync } from "node:child_process";
import { existsSync, lstatSync, realpathSync, statSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { codeOf, MusterError } from "../../shared/error.ts";
import { ensurePrivateFolder, PRIVATE_FILE } from "./home.ts";

export const stateFolder = (root: string) => join(root, ".muster");
export const databaseFile = (root: string) => join(stateFolder(root), "project.db");

export const expandHome = (path: string) => path.replace(/^~(?=\/|$)/, homedir());

export const folderGone = (root: string) =>
  new MusterError("not-found", `${root} is missing. Put it back, or open it where it now is.`);

function existingFolder(path: string) {
  const folder = resolve(expandHome(path));
  if (!existsSync(folder)) {
    throw new MusterError("not-found", `The folder ${folder} does not exist. Check the path, or create it.`);
  }
  if (!statSync(folder).isDirectory()) {
    throw new MusterError("invalid", `${folder} is a file. Name the project's folder.`);
  }
  return realpathSync(folder);
}

/** A linked worktree shares its main checkout's record. */
function mainCheckout(root: string) {
  if (statSync(join(root, ".git")).isDirectory()) return root;
  try {
    const args = ["rev-parse", "--path-format=absolute", "--git-common-dir"];
    const common = execFileSync("git", args, { cwd: root, encoding: "utf8", stdio: "pipe" }).trim();
    return basename(common) === ".git" ? realpathSync(dirname(common)) : root;
  } catch {
    // Without git, or with its main checkout gone, the folder stands alone.
    return root;
  }
}

/** The nearest folder at or above `path` that is a repository or has a record. */
export function findProjectAround(path: string) {
  const start = existingFolder(path);
  for (let folder = start; ; folder = dirname(folder)) {
    // A repository of dotfiles does not make everything in the home one project.
    if (folder === homedir() && folder !== start) return undefined;
    if (existsSync(join(folder, ".git"))) return mainCheckout(folder);
    if (existsSync(databaseFile(folder))) return folder;
    if (folder === dirname(folder)) return undefined;
  }
}

/** The project that a named folder belongs to, or else the folder itself. */
export const projectAt = (path: string) => findProjectAround(path) ?? existingFolder(path);

/** What Muster keeps for itself in `.muster`. The rest of that folder is the user's, to commit or not. */
export const STATE_FILES = [".gitignore", "project.db*", "server.lock*", "prompts/"];

// It lists itself, so that `git status` stays clean and the user's own .gitignore is left alone.
const IGNORED = STATE_FILES.map((name) => `/${name}\n`).join("");

export function prepareStateFolder(home: string, root: string) {
  const folder = stateFolder(existingFolder(root));
  if (folder === home) {
    throw new MusterError(
      "refused",
      `${root} cannot be a project, because ${folder} is Muster's own home. Open a folder inside it.`,
    );
  }
  if (lstatSync(folder, { throwIfNoEntry: false })?.isSymbolicLink()) {
    throw new MusterError(
      "refused",
      `${folder} is a link, and Muster writes only inside the project. Make it a folder.`,
    );
  }
  ensurePrivateFolder(folder);
  try {
    writeFileSync(join(folder, ".gitignore"), IGNORED, { flag: "wx", mode: PRIVATE_FILE });
  } catch (error) {
    if (codeOf(error) !== "EEXIST") throw error;
  }
}

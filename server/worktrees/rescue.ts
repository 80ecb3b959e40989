import { existsSync, readFileSync } from "node:fs";
import { mkdir, rm, writeFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { execa } from "execa";
import { ensurePrivateFolder } from "../store/home.ts";
import { clearPath, copyPaths, namesIn } from "./fill/copy-paths.ts";
import { HEADS, refOf } from "./git/branches.ts";
import { git, joinZ, type Raw, readable, SUBMODULE, splitZ } from "./git/git.ts";
import { AS_MUSTER } from "./git/merging.ts";
import type { TreePlace } from "./git/repository.ts";
import type { WorktreeRow } from "./queries.ts";
import { type Registration, registrationOf } from "./registration.ts";
import { entryAt, keyOf } from "./snapshots/private-index.ts";
import { describeLeftovers, isToolsFolder, leftoversIn } from "./unsaved.ts";
import { topOf } from "./worktrees.ts";

/**
 * `branch` is the one that was checked out. `paths` are cleared before the copies are laid down, so one that
 * has no copy stays deleted.
 */
export type Manifest = { head: string | null; branch?: string; paths: Raw[] };

// They tie a registration to its place, and are made anew with the tree.
const NOT_STATE = /^(gitdir|commondir|locked|HEAD|.*\.lock)$/;
const UNDER_WAY = ["MERGE_HEAD", "CHERRY_PICK_HEAD", "REBASE_HEAD", "ORIG_HEAD"];
const REFLOG_KEPT = 100;

export const rescueFolder = ({ home, id }: TreePlace, rescue: string) =>
  join(home, "saved", id, basename(rescue));

const rescueRef = (rescue: string) => `refs/muster/saved/${rescue}`;

/** What a rescue would take. Where git cannot tell what is work, that is the whole folder. */
export async function survey(place: TreePlace, row: WorktreeRow) {
  const top = topOf(place, row);
  const found = await leftoversIn(place, row).catch(() => undefined);
  const paths = found
    ? [...found.changed, ...found.submodules, ...found.bystanders]
    : (existsSync(top) ? await namesIn(top) : []).filter(
        (name) => name !== ".git" && !isToolsFolder(`${name}/`),
      );
  const ignored = found?.bystanders.length
    ? `ignored folders (${found.bystanders.map(readable).join(", ")})`
    : undefined;
  const stamps = paths.map((path) => [path, entryAt(top, path)?.ctimeMs]);
  // Without the folder, nothing tells whether they hold commits that are nowhere else.
  const hasLostSubmodules =
    row.kind !== "empty" &&
    !existsSync(top) &&
    existsSync(join((await registrationOf(place, top)).folder, "modules"));
  const other = hasLostSubmodules ? "its submodules' commits" : ignored;
  return {
    paths,
    summary: found ? (describeLeftovers(found) ?? other) : paths.length > 0 ? "all its files" : undefined,
    hasSubmodules: !found || found.submodules.length > 0 || hasLostSubmodules,
    /** Differs once more has been written. */
    stamp: keyOf([stamps, found?.looseCommits]),
  };
}

export type Survey = Awaited<ReturnType<typeof survey>>;

/** One commit that leads to every commit and staged version that the tree had, so that `git gc` keeps them. */
async function holdObjects({ git: there }: Registration, rescue: string, branch: string | null) {
  const staged = splitZ(await there(["ls-files", "-z", "--stage"])).filter(
    (line) => !line.startsWith(SUBMODULE),
  );
  const blobs = new Set(staged.map((line) => line.split(" ")[1]));
  // The index also remembers trees. There is none to write in the middle of a conflict.
  const whole = (await there(["write-tree"]).catch(() => "")).trim();
  const input = joinZ(
    whole ? [`040000 tree ${whole}\tindex`] : [...blobs].map((id) => `100644 blob ${id}\t${id}`),
  );
  const tree = (await there(["mktree", "-z", "--missing"], { input })).trim();
  const tips = ["HEAD", ...UNDER_WAY, ...(branch ? [refOf(branch)] : [])];
  const visited = await there(["rev-list", "--walk-reflogs", `-${REFLOG_KEPT}`, "HEAD", "--"]).catch(
    () => "",
  );
  const named = await there(["rev-list", "--no-walk", "--ignore-missing", ...tips, "--"]);
  const parents = [...new Set(`${named}${visited}`.split("\n").filter(Boolean))].flatMap((id) => ["-p", id]);
  const commitTree = [
    "commit-tree",
    "--no-gpg-sign",
    "-m",
    "Saved from a removed worktree",
    ...parents,
    tree,
  ];
  await there(["update-ref", rescueRef(rescue), (await there(commitTree, { env: AS_MUSTER })).trim()]);
}

async function saveGitState(registration: Registration, folder: string, hasSubmodules: boolean) {
  const state = (await namesIn(registration.folder)).filter(
    (name) => !NOT_STATE.test(name) && (name !== "modules" || hasSubmodules),
  );
  await copyPaths(registration.folder, join(folder, "git"), state);
  // With `safe.bareRepository`, git will not find that folder by itself.
  const ask = async (...args: string[]) =>
    readable(await registration.git(args, { mayDecline: true })).trim();
  return {
    head: (await ask("rev-parse", "--quiet", "--verify", "HEAD")) || null,
    branch: (await ask("symbolic-ref", "--quiet", "HEAD")).slice(HEADS.length) || undefined,
  };
}

export async function deleteRescue(place: TreePlace, rescue: string) {
  await git(place.root, ["update-ref", "-d", rescueRef(rescue)]).catch(() => {
    // There is none where git had lost the tree, or without a repository.
  });
  await rm(rescueFolder(place, rescue), { recursive: true, force: true });
}

/** Files go to the home as plain copies, so that no secret enters the repository. It saves all or throws. */
export async function writeRescue(
  place: TreePlace,
  row: WorktreeRow,
  rescue: string,
  { paths, hasSubmodules }: Survey,
) {
  const [top, folder] = [topOf(place, row), rescueFolder(place, rescue)];
  ensurePrivateFolder(dirname(folder));
  try {
    await mkdir(join(folder, "files"), { recursive: true });
    await copyPaths(top, join(folder, "files"), paths);
    const registration = row.kind === "empty" ? undefined : await registrationOf(place, top);
    if (registration?.exists) await holdObjects(registration, rescue, row.branch);
    const manifest: Manifest = {
      ...(registration?.exists ? await saveGitState(registration, folder, hasSubmodules) : { head: null }),
      paths,
    };
    await writeFile(join(folder, "manifest.json"), JSON.stringify(manifest));
    // The originals are deleted next, so a power cut must not find the copies only in memory.
    await execa("sync", process.platform === "linux" ? ["-f", folder] : []);
  } catch (error) {
    await deleteRescue(place, rescue);
    throw error;
  }
}

export const manifestOf = (place: TreePlace, rescue: string): Manifest =>
  JSON.parse(readFileSync(join(rescueFolder(place, rescue), "manifest.json"), "utf8"));

/** Lays a rescue over a tree that has just been made. It ends on `branch`, or on none. */
export async function layRescue(
  place: TreePlace,
  row: WorktreeRow,
  rescue: string,
  branch: string | undefined,
) {
  const [top, folder] = [topOf(place, row), rescueFolder(place, rescue)];
  const { head, paths } = manifestOf(place, rescue);
  if (head) {
    await git(top, ["checkout", "--quiet", "--force", "--detach", head]);
    const [from, to] = [join(folder, "git"), (await registrationOf(place, top)).folder];
    const state = existsSync(from) ? await namesIn(from) : [];
    for (const name of state) await clearPath(to, name);
    await copyPaths(from, to, state);
    // Last, since with reftable that state holds the old HEAD too.
    await git(
      top,
      branch ? ["symbolic-ref", "HEAD", refOf(branch)] : ["update-ref", "--no-deref", "HEAD", head],
    );
  }
  for (const path of paths) await clearPath(top, path);
  await copyPaths(join(folder, "files"), top, await namesIn(join(folder, "files")));
}

import { existsSync } from "node:fs";
import { rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { and, eq, isNull } from "drizzle-orm";
import { createTurns } from "../../../shared/in-turn.ts";
import type { Snapshot } from "../../../shared/worktree.ts";
import type { Place } from "../../config/place.ts";
import { configAsWritten, projectConfig } from "../../config/settings.ts";
import { ensurePrivateFolder } from "../../store/home.ts";
import { present } from "../../store/ids.ts";
import { worktrees } from "../../store/tables/project-tables.ts";
import { HEADS, refOf } from "../git/branches.ts";
import { commitOf, git, readable } from "../git/git.ts";
import { withSnapshots } from "../git/merging.ts";
import { requireCheckout, type TreePlace } from "../git/repository.ts";
import { reservePorts } from "../ports.ts";
import { type WorktreeRow, worktreeRows } from "../queries.ts";
import { editsBetween, writeEdits } from "../snapshots/edits.ts";
import { type Files, withFiles } from "../snapshots/private-index.ts";
import { snapshot } from "../snapshots/snapshot.ts";
import { isSparse } from "../snapshots/whole-snapshot.ts";
import { copyListed } from "./copy-files.ts";
import { bringIgnored } from "./ignored-files.ts";
import { readySubmodules } from "./submodules.ts";

export type Filling = {
  top: string;
  source: string;
  /** In place of the source's own, for the whole repository. */
  files?: { head: string; tree: string };
  /** `files` are those of their head, and are never restored or applied back. So they need not be read again. */
  isCommitted?: boolean;
};

const NO_FILES: Snapshot = { head: null, tree: "4b825dc642cb6eb9a060e54bf8d69288fbee4904" };

const filesIn = async (place: TreePlace, folder: string) =>
  present((await snapshot(place, folder)) ?? undefined);

/** Git holds a branch for a tree even after its folder has been deleted by hand. */
async function isHeldByLostTree(source: string, branch: string) {
  const entries = readable(await git(source, ["worktree", "list", "--porcelain", "-z"])).split("\0\0");
  const holders = entries.filter((entry) => entry.split("\0").includes(`branch ${refOf(branch)}`));
  return holders.length > 0 && holders.every((entry) => entry.includes("\0prunable"));
}

const inTurn = createTurns();

async function checkOut({ top, source }: Filling, branch: string | null, commit: string) {
  const { common } = await requireCheckout(source);
  async function placement() {
    if (!branch) return ["--detach", top, commit];
    if (!(await commitOf(source, refOf(branch)))) return ["--no-track", "-b", branch, top, commit];
    return [...((await isHeldByLostTree(source, branch)) ? ["--force"] : []), "--", top, branch];
  }
  // Git fails on a neighbour that is half registered.
  await inTurn(common, async () =>
    git(source, ["worktree", "add", "--quiet", "--no-checkout", ...(await placement())]),
  );
  await git(top, ["read-tree", "--reset", "-u", "HEAD"]);
}

/** Why the project's worktree settings do not apply, if they do not. */
export function whyUnconfigured(place: Place) {
  const { worktree, isWithheld, error } = projectConfig(place);
  if (error) return `The project's worktree settings are not used. ${error}`;
  return isWithheld && !isDeepStrictEqual(worktree, configAsWritten(place).worktree)
    ? 'The worktree settings in .muster/config.json are not used until you trust that file, in Settings or with "muster trust".'
    : undefined;
}

async function fillBranch(place: TreePlace & Place, row: WorktreeRow, filling: Filling) {
  const { copy, setup } = projectConfig(place).worktree;
  const { top, prefix, common } = await requireCheckout(filling.source);
  // What a crash has left. On a borrowed branch, it may be the user's git at work.
  const lock = join(common, `${HEADS}${row.branch}.lock`);
  // With reftable, `refs/heads` is a file, and `force` does not cover that.
  if (!row.isBorrowed && existsSync(lock)) await rm(lock, { force: true });
  await checkOut(filling, row.branch, present(row.base ?? undefined));
  if (!existsSync(row.path)) ensurePrivateFolder(row.path);
  const ofSubmodules = await readySubmodules(filling.top, top);
  const { copied, notes } = await copyListed(place, row.path, copy);
  return {
    copied: Object.fromEntries(Object.entries(copied).map(([path, hash]) => [prefix + path, hash])),
    notes: [whyUnconfigured(place) ?? [], notes, ofSubmodules].flat(),
    awaitsSetupOf: setup ? row.id : null,
  };
}

async function fillStep(place: TreePlace, row: WorktreeRow, filling: Filling) {
  const { top, source, files } = filling;
  const { head, tree } = files ?? (await filesIn(place, source));
  await checkOut(filling, null, present(head ?? undefined));
  if (!existsSync(row.path)) ensurePrivateFolder(row.path);
  const isWhole = filling.isCommitted && !(await isSparse(top));
  if (!isWhole) {
    await withFiles(place, await requireCheckout(files ? top : row.path), async (own) => {
      // A merged or committed tree has objects that only the repository holds.
      const all: Files = { ...own, git: (args, options) => own.git(args, { ...options, borrows: true }) };
      await writeEdits(all, await editsBetween(all, own.tree, tree));
    });
  }
  const pinned = async (path: string) =>
    /^160000 commit (\w+)/.exec(await withSnapshots(place, ["ls-tree", tree, "--", `./${path}`]))?.[1];
  const notes = await readySubmodules(top, (await requireCheckout(source)).top, pinned);
  const isSource = and(
    eq(worktrees.driver, place.id),
    eq(worktrees.path, source),
    isNull(worktrees.removedAt),
  );
  const awaitsSetupOf = place.store.read((db) => worktreeRows(db, isSource).at(-1)?.awaitsSetupOf) ?? null;
  // What a set-up is still installing is brought when it has ended.
  if (!awaitsSetupOf) await bringIgnored(place, source, row.path);
  return { base: head, notes, awaitsSetupOf };
}

/** Gives a worktree its files and ports, and returns what its row is to say of them. */
export async function fill(
  place: TreePlace & Place,
  row: WorktreeRow,
  filling: Filling,
): Promise<Partial<WorktreeRow>> {
  ensurePrivateFolder(dirname(filling.top));
  if (row.kind === "empty") {
    ensurePrivateFolder(row.path);
    return { start: NO_FILES };
  }
  const filled = await (row.branch ? fillBranch : fillStep)(place, row, filling);
  const [start, port] = await Promise.all([
    (filling.isCommitted && filling.files) || filesIn(place, row.path),
    reservePorts(place.home, filling.top),
  ]);
  const ofPorts = port === null ? ["No port range is free. Remove worktrees that you no longer need."] : [];
  return { ...filled, start, port, setup: null, notes: [...filled.notes, ...ofPorts] };
}

import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { basename, dirname, join, relative, resolve } from "node:path";
import { and, eq, isNotNull } from "drizzle-orm";
import { execa } from "execa";
import { MusterError } from "../../shared/error.ts";
import { MUSTER } from "../../shared/history.ts";
import { createTurns } from "../../shared/in-turn.ts";
import { shortId, utcDayOf } from "../../shared/text.ts";
import type { WorktreeKind } from "../../shared/worktree.ts";
import type { Place } from "../config/place.ts";
import { projectConfig } from "../config/settings.ts";
import { findHome } from "../store/home.ts";
import { worktrees } from "../store/tables/project-tables.ts";
import { branchName, slugOf } from "./branch-name.ts";
import { type Filling, fill } from "./fill/fill.ts";
import { listBranches } from "./git/branch-list.ts";
import { refOf } from "./git/branches.ts";
import { commitOf, git } from "./git/git.ts";
import { launch } from "./git/launcher.ts";
import { findCheckout, requireCheckout, type TreePlace } from "./git/repository.ts";
import { reservePorts } from "./ports.ts";
import { findWorktreeRow, type WorktreeRow, worktreeBranches, worktreeRow, worktreeRows } from "./queries.ts";
import { forgetIndex } from "./snapshots/private-index.ts";

export type NewWorktree = Pick<Filling, "source" | "files" | "isCommitted"> & {
  id: string;
  kind: WorktreeKind;
  name: string;
  ticket?: string;
  /** Where a `branch` begins, if not at the source's last commit. With `branch`, it is on that existing one. */
  from?: { baseBranch: string; commit: string; branch?: string };
  notes?: string[];
};

const worktreesFolder = (home: string) => join(home, "worktrees");

const isInRepository = (folder: string): boolean =>
  existsSync(join(folder, ".git")) || (folder !== dirname(folder) && isInRepository(dirname(folder)));

/** Where an empty folder goes when the home lies in a repository, as it does in one of dotfiles. */
const outsideFolder = ({ id }: TreePlace) => findHome(join(tmpdir(), `muster-empty-${id}`));

/** Refuses a folder that no worktree can start from. */
export async function startingPoint(source: string) {
  const [checkout, base] = [await requireCheckout(source), await commitOf(source)];
  if (base) return { ...checkout, base };
  throw new MusterError(
    "refused",
    `A worktree starts from a commit, and ${source} has none. Make a first commit.`,
  );
}

async function locate(place: TreePlace, { id, kind, name, source }: NewWorktree) {
  const taken = (leaf: string) => existsSync(join(worktreesFolder(place.home), leaf));
  const short = `${slugOf(name)}-${id.slice(0, 8)}`;
  const leaf = taken(short) ? `${slugOf(name)}-${id}` : short;
  if (kind === "empty") {
    const parent = isInRepository(place.home) ? outsideFolder(place) : worktreesFolder(place.home);
    return { path: join(parent, leaf), base: null };
  }
  const { prefix, base } = await startingPoint(source);
  return { path: resolve(worktreesFolder(place.home), leaf, prefix), base };
}

async function record(place: TreePlace & Place, request: NewWorktree) {
  const { id, kind, name, source, ticket, from } = request;
  const { path, base } = await locate(place, request);
  const inGit = kind === "branch" && !from?.branch ? await listBranches(source) : undefined;
  const template = inGit && projectConfig(place).worktree.branch;
  await place.store.write(MUSTER, (writer) => {
    const values = { name, id: id.slice(0, 8), ticket: shortId(ticket ?? ""), date: utcDayOf(writer.now) };
    // Inside the write, so that it sees the names of those that are being made beside it.
    const newBranch =
      inGit &&
      template &&
      branchName(template, values, [...inGit.local, ...inGit.remote, ...worktreeBranches(writer.db)]);
    writer.insert("worktree", {
      id,
      kind,
      driver: place.id,
      path,
      base: from?.commit ?? base,
      baseBranch: from?.baseBranch,
      branch: from?.branch ?? newBranch,
      isBorrowed: from?.branch !== undefined,
      createdAt: writer.now,
    });
  });
}

/** The whole of a worktree: `path` is deeper where the project is a subfolder of its repository. */
export function topOf(place: TreePlace, { path, driver, kind }: WorktreeRow) {
  if (kind === "adopted")
    throw new MusterError("refused", `Muster did not make the worktree ${path}, so it leaves it alone.`);
  // A record can arrive with a repository, so its paths are not trusted.
  for (const parent of driver === place.id ? [worktreesFolder(place.home), outsideFolder(place)] : []) {
    const [leaf] = relative(parent, path).split("/");
    if (leaf && leaf !== "..") return join(parent, leaf);
  }
  throw new MusterError(
    "refused",
    `The worktree ${path} was made by another Muster, so this one leaves it alone.`,
  );
}

/** After `git worktree move`, its registration belongs to a folder that still exists. */
const hasMoved = (registration: string) =>
  readFile(join(registration, "gitdir"), "utf8").then(
    (text) => text.trim() !== "" && existsSync(resolve(registration, text.trim())),
    () => false,
  );

/** Not by `git worktree remove`, which refuses one that is half made, nor by `prune`, which takes the user's too. */
async function clear(place: TreePlace, row: WorktreeRow) {
  const top = topOf(place, row);
  // Only for speed: Node takes several times as long, and much of it in the event loop. What is left goes below.
  if (existsSync(top))
    await launch({ argv: ["rm", "-rf", "--", top], cwd: "/", inherited: process.env }).catch(() => {});
  const everything = { recursive: true, force: true, maxRetries: 5 };
  await rm(top, everything).catch(async () => {
    // Some tools, such as Go's, make their folders read-only.
    await execa("chmod", ["-R", "u+rwX", top], { reject: false });
    await rm(top, everything);
  });
  const checkout = row.kind === "empty" ? null : await findCheckout(place.root);
  const registration = checkout && join(checkout.common, "worktrees", basename(top));
  if (registration && !(await hasMoved(registration))) await rm(registration, everything);
  for (const folder of [top, row.path]) forgetIndex(place, folder);
}

const inTurn = createTurns();

function update({ store }: TreePlace, id: string, fields: Partial<WorktreeRow>) {
  return store.write(
    MUSTER,
    (writer) => {
      writer.update("worktree", worktreeRow(writer.db, id), fields);
      return worktreeRow(writer.db, id);
    },
    { durable: true },
  );
}

/** Makes the worktree unless it is ready. The row comes first and `start` last, so a half-made one is made again. */
export function ensureWorktree(place: TreePlace & Place, request: NewWorktree): Promise<WorktreeRow> {
  const { id, source, files, isCommitted, notes = [] } = request;
  return inTurn(id, async () => {
    const found = place.store.read((db) => findWorktreeRow(db, id));
    if (found?.kind === "adopted" && existsSync(found.path)) return found;
    if (found?.kind === "adopted")
      throw new MusterError("not-found", `The worktree ${found.path} is gone. Start again on its branch.`);
    if (found?.start && !found.removedAt && existsSync(topOf(place, found))) return found;
    if (!found) await record(place, request);
    const row = await update(place, id, { start: null, removedAt: null, removal: null });
    await clear(place, row);
    const filled = await fill(place, row, { top: topOf(place, row), source, files, isCommitted });
    return update(place, id, { ...filled, notes: [...notes, ...(filled.notes ?? [])] });
  });
}

/** Gives a worktree of the user's own a row and ports, so that agents and runs can name it. Its files stay as they are. */
export async function adoptWorktree(
  place: TreePlace,
  { top, ...tree }: { top: string; path: string; branch?: string; baseBranch: string },
) {
  const [id, port, base] = [randomUUID(), await reservePorts(place.home, top), await commitOf(top)];
  return place.store.write(MUSTER, (writer) => {
    const row = { id, kind: "adopted", driver: place.id, isBorrowed: true, createdAt: writer.now } as const;
    writer.insert("worktree", { ...row, ...tree, port, base });
    return worktreeRow(writer.db, id);
  });
}

async function completeRemoval(place: TreePlace, row: WorktreeRow, spent: string[]) {
  const { root } = place;
  await clear(place, row);
  const head = row.branch && (await commitOf(root, refOf(row.branch)).catch(() => null));
  // Git refuses while the branch is checked out elsewhere, and then it is in use.
  if (row.branch && head && spent.includes(head))
    await git(root, ["branch", "--quiet", "-D", "--", row.branch], { mayDecline: true });
  if (row.branch)
    await place.store.write(MUSTER, (writer) =>
      writer.update("worktree", { id: row.id, removal: spent }, { removal: null }),
    );
}

/**
 * Deletes the worktree with whatever is in it. Its branch stays, unless it is unused or still at `spentAt`. Safe to
 * repeat.
 */
export function discardWorktree(place: TreePlace, id: string, spentAt?: string | null): Promise<void> {
  return inTurn(id, async () => {
    const row = place.store.read((db) => findWorktreeRow(db, id));
    if (!row || row.kind === "adopted") return;
    const spent =
      row.removal ?? (row.isBorrowed ? [] : [row.base, spentAt].flatMap((commit) => commit ?? []));
    // First, so that what a crash leaves of it is never taken for a whole one.
    if (!row.removedAt)
      await update(place, id, { removedAt: Date.now(), removal: row.branch ? spent : null });
    await completeRemoval(place, row, spent);
  });
}

/** Completes the removals of worktrees on a branch that a crash cut short. A step's or a check's is its owner's. */
export async function resumeRemovals(place: TreePlace) {
  const isCutShort = and(eq(worktrees.driver, place.id), isNotNull(worktrees.removal));
  for (const { id } of place.store.read((db) => worktreeRows(db, isCutShort)))
    await inTurn(id, async () => {
      const row = place.store.read((db) => worktreeRow(db, id));
      if (row.removal) await completeRemoval(place, row, row.removal);
    });
}

import { existsSync, readdirSync, rmSync } from "node:fs";
import { readdir, readFile, stat } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { repeat } from "../../shared/repeat.ts";
import { ACTIVE_STATES } from "../../shared/run.ts";
import type { Db } from "../store/database.ts";
import { type Checkout, findCheckout, privateGit, snapshotFolder, type TreePlace } from "./git/repository.ts";

export const SNAPSHOT_DAYS = 30;
const DAY_MS = 86_400_000;
// Not at the start, when a page is waiting.
const FIRST_PRUNE_MS = 10 * 60_000;

export const keptSince = (now: number) => now - SNAPSHOT_DAYS * DAY_MS;

// A run can go on for as long as its worktree, or that of one of its steps, is there.
const IN_USE = `
  with trees as (select * from worktrees where removed_at is null),
    works as (select 'refs/heads/' || branch from trees),
    kept as (
      select id, start, "end" from runs
      where since > :since or state in (${ACTIVE_STATES.map((state) => `'${state}'`)})
        or worktree in (select id from trees)
        or id in (select run from attempts where id in (select id from trees)))
  select start ->> 'tree' from kept union select "end" ->> 'tree' from kept
  union select before ->> 'tree' from attempts where run in (select id from kept)
  union select after ->> 'tree' from attempts where run in (select id from kept)
  union select start ->> 'tree' from trees
  union select tree from verdicts where at > :since or work in works
  union select tree from check_runs where ended_at is null
  union select merged from check_runs where ended_at is null
  union select blob from review_comments where deleted_at is null
  union select passed ->> 'tree' from wave_rows where landed is null`;

const idsInUse = (db: Db, since: number) =>
  db.$client.prepare<{ since: number }, string | null>(IN_USE).pluck().all({ since });

/** Git gives an object a new time whenever it would write it again. */
async function looseObjects(folder: string) {
  const found: { id: string; file: string; at: number }[] = [];
  for (const start of (await readdir(folder)).filter((name) => name.length === 2)) {
    for (const rest of await readdir(join(folder, start))) {
      const file = join(folder, start, rest);
      const stats = await stat(file).catch(() => undefined);
      if (stats) found.push({ id: start + rest, file, at: stats.mtimeMs });
    }
  }
  return found;
}

const timeOf = async (file: string) => (await stat(file).catch(() => undefined))?.mtimeMs;

/** Without their endings. Git gives a pack a new time whenever it would write one of its objects again. */
async function packsBefore(folder: string, since: number) {
  const names = existsSync(folder) ? await readdir(folder) : [];
  const old: string[] = [];
  for (const name of names.filter((name) => /^pack-\w+\.idx$/.test(name))) {
    const pack = join(folder, basename(name, ".idx"));
    if (((await timeOf(`${pack}.pack`)) ?? 0) < since) old.push(pack);
  }
  return old;
}

/** Replaces a pack by one with only the objects that are needed, if any are. */
async function thinPack(
  place: TreePlace,
  checkout: Checkout,
  pack: string,
  needed: Set<string>,
  since: number,
) {
  const run = (args: string[], input: string) => privateGit(place, checkout, args, { input });
  const listing = await run(["show-index"], await readFile(`${pack}.idx`, "latin1"));
  const ids = listing.match(/\b[0-9a-f]{40,64}\b/g) ?? [];
  const kept = ids.filter((id) => needed.has(id));
  if (kept.length === ids.length) return;
  const repack = ["pack-objects", "--quiet", "--window=0", join(dirname(pack), "pack")];
  if (kept.length > 0) await run(repack, `${kept.join("\n")}\n`);
  // A snapshot may have taken up one of the others meanwhile.
  if (((await timeOf(`${pack}.pack`)) ?? 0) >= since) return;
  // The index goes last, so that the next pruning finds what a crash has left.
  for (const ending of ["pack", "rev", "idx"]) rmSync(`${pack}.${ending}`, { force: true });
}

/** Removes the versions of files that no recent snapshot holds, and that no folder, run or review still needs. */
export async function pruneSnapshots(place: TreePlace, now: number) {
  const since = keptSince(now);
  const checkout = await findCheckout(place.root);
  if (!checkout) return;
  const objects = await looseObjects(snapshotFolder(place, "objects"));
  const old = objects.filter(({ at }) => at < since);
  const packs = await packsBefore(join(snapshotFolder(place, "objects"), "pack"), since);
  if (old.length === 0 && packs.length === 0) return;

  const needed = new Set<string>();
  const reach = async (from: string[], options: { index?: string; input?: string }) => {
    const list = ["rev-list", "--objects", "--no-object-names", "--missing=allow-any", "--ignore-missing"];
    const ids = await privateGit(place, checkout, [...list, ...from], { borrows: true, ...options });
    for (const id of ids.split("\n")) needed.add(id);
  };
  // An unchanged file is not written again, so the next snapshot relies on what its folder's index lists.
  const indexes = snapshotFolder(place, "indexes");
  for (const index of readdirSync(indexes).map((name) => join(indexes, name, "index")))
    if (existsSync(index)) await reach(["--single-worktree", "--indexed-objects"], { index });
  const recent = objects.flatMap(({ id, at }) => (at < since ? [] : id));
  // A record may have come with the repository, so only what looks like an id reaches git.
  const roots = [...recent, ...place.store.read((db) => idsInUse(db, since))].filter((id) =>
    /^[0-9a-f]{40,64}$/.test(id ?? ""),
  );
  await reach(["--stdin"], { input: roots.map((id) => `${id}\n`).join("") });

  for (const { id, file } of old) {
    if (needed.has(id)) continue;
    // A snapshot may have taken it up since it was listed.
    if (((await timeOf(file)) ?? now) < since) rmSync(file, { force: true });
  }
  for (const pack of packs) await thinPack(place, checkout, pack, needed, since);
}

/** Prunes once a day. Returns the way to stop. */
export const watchSnapshots = (place: TreePlace, onError: (error: unknown) => void) =>
  repeat(() => pruneSnapshots(place, Date.now()), { firstMs: FIRST_PRUNE_MS, pauseMs: DAY_MS }, onError);

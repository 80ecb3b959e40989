import { randomUUID } from "node:crypto";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { MUSTER } from "../../shared/history.ts";
import { pruneSnapshots } from "./prune-snapshots.ts";
import { diffBetween } from "./snapshots/snapshot.ts";
import { scratchRepository } from "./test-repository.ts";

test("old snapshots go, but not what a folder, a run or a recent snapshot still needs", async () => {
  const { place, take, write, sh } = await scratchRepository({ "a.txt": "committed\n" });
  const version = async (files) => {
    write(files);
    return take();
  };
  const spent = await version({ "a.txt": "spent\n" });
  const awaited = await version({ "a.txt": "awaited\n" });
  await version({ "a.txt": "held\n", "sub/still.txt": "never changed\n" });
  sh(`find ${join(place.home, "snapshots")} -path '*/objects/*' -type f -exec touch -t 200001010000 {} +`);
  const recent = await version({ "b.txt": "new\n" });
  const present = await version({ "a.txt": "present\n", "old.txt": "in the index alone\n" });
  const run = { driver: place.id, name: "run", combo: { name: "run", steps: [] }, inputs: {} };
  await place.store.write(MUSTER, (writer) => {
    for (const [state, start] of Object.entries({ succeeded: spent, waiting: awaited }))
      writer.insert("run", {
        ...run,
        id: randomUUID(),
        state,
        start,
        since: 0,
        startedAt: 0,
        isPaused: false,
        stopRequested: false,
      });
  });
  const diff = async ({ tree }) => (await diffBetween(place, "HEAD", tree, 10_000)).diff;

  await pruneSnapshots(place, Date.now());
  await expect(diff(spent)).rejects.toThrow();
  expect(await diff(awaited)).toContain("+awaited");
  expect(await diff(recent)).toMatch(/\+held.*\+never changed/s);

  await pruneSnapshots(place, Date.now() + 31 * 86_400_000);
  await expect(diff(recent)).rejects.toThrow();
  expect(await take()).toEqual(present);
  expect(await diff(present)).toMatch(/\+present.*\+in the index alone.*\+never changed/s);
});

test("the first snapshot's pack loses what is no longer needed, and goes with the last of it", async () => {
  const { place, take, write, sh } = await scratchRepository({ "a.txt": "first\n", "b.txt": "kept\n" });
  const objects = join(place.home, "snapshots", place.id, "objects");
  const held = () =>
    String(sh(`export GIT_OBJECT_DIRECTORY=${objects}; git cat-file --batch-all-objects --batch | cat -v`));
  const inDays = (days: number) => Date.now() + days * 86_400_000;
  await take();
  write({ "a.txt": "second\n" });
  const present = await take();

  await pruneSnapshots(place, inDays(29));
  expect(held()).toContain("first");
  await pruneSnapshots(place, inDays(31));
  expect(held()).not.toContain("first");
  expect(held()).toContain("kept");
  expect(await take()).toEqual(present);

  write({ "b.txt": "changed\n" });
  await take();
  await pruneSnapshots(place, inDays(31));
  expect(readdirSync(join(objects, "pack"))).toEqual([]);
});

import fc from "fast-check";
import { expect, test } from "vitest";
import { diffBetween } from "../../server/worktrees/snapshots/snapshot.ts";
import { scratchRepository } from "../../server/worktrees/test-repository.ts";
import { filesOf } from "./diff.ts";

test("a file's own text never passes for a heading", () => {
  const diff = [
    "diff --git a/my b/notes b/my b/notes",
    "index 1..2 100644",
    "--- a/my b/notes",
    "+++ b/my b/notes",
    "@@ -1 +1,2 @@",
    "--- a rule",
    "+diff --git a/x b/x",
    "+++ b/x",
    "diff --git a/old b/new",
    "rename from old",
    "rename to new",
    "",
  ].join("\n");
  expect(filesOf(diff)).toMatchObject([
    { path: "my b/notes", added: 2, removed: 1 },
    { path: "new", added: 0, removed: 0 },
  ]);
});

test("the names and counts of any files are those that git lists", async () => {
  const name = fc.string({ unit: fc.constantFrom(...'a é🚀"\\\t\n\x01', " b"), minLength: 1 });
  const text = fc.array(
    fc.constantFrom("a\n", "-- a/b\n", "++ b\n", "@@\n", "diff --git a/a b/a\n", "\r\n", "end"),
  );
  const changes = fc.sample(fc.tuple(name, text, text), { seed: 1, numRuns: 40 });
  const filesAt = (side: number) =>
    Object.fromEntries(changes.map((change, at) => [`${change[0]}${at}`, change[side].join("")]));
  const { place, take, write, sh } = await scratchRepository({ ...filesAt(1), moved: "Only here\n" });
  const from = (await take()).tree;
  write(filesAt(2));
  sh(`mv moved 'to "é" b'`);
  const { tree } = await take();
  sh("git add -A -- . ':!.muster'");

  const listed = sh("git diff --cached --numstat -z").replace("\0moved\0", "").split("\0").slice(0, -1);
  const read = filesOf((await diffBetween(place, from, tree, 2 ** 20)).diff);
  expect(read.map(({ added, removed, path }) => [added, removed, path].join("\t"))).toEqual(listed);
});

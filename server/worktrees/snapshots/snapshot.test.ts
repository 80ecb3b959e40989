import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratchFolder } from "../../store/test-store.ts";
import { inFolder, scratchRepository } from "../test-repository.ts";
import { restoreFiles } from "./restore.ts";
import { changesBetween, diffBetween, snapshot } from "./snapshot.ts";

const GIT_FILES = "find .git -type f -exec cksum {} + | sort";

async function repository(files) {
  const made = await scratchRepository(files);
  const since = async (from, folder) =>
    (await changesBetween(made.place, from.tree, (await made.take(folder)).tree)).map(
      ({ status, path }) => `${status} ${path}`,
    );
  return { ...made, since };
}

test("a snapshot sees every kind of change, and leaves the repository as it was", async () => {
  const { place, take, since, write, sh } = await repository({
    a: "1",
    b: "2",
    old: "moved\n",
    ".gitignore": "*.log\n",
  });
  write({ ".git/hooks/post-index-change": "#!/bin/sh\ntouch hooked\n" });
  sh("git update-index --assume-unchanged a; git update-index --skip-worktree b; chmod +x .git/hooks/post*");
  const [git, before] = [sh(GIT_FILES), await take()];
  write({ a: "9", "x.log": "", '-é "\n*': "odd", ".muster/.gitignore": "" });
  sh("rm b; mv old new");
  expect(await since(before)).toEqual(['added -é "\n*', "modified a", "deleted b", "renamed new"]);
  expect(sh(GIT_FILES)).toBe(git);

  const { tree } = await take();
  expect(await changesBetween(place, before.head, tree)).toContainEqual({
    path: "new",
    status: "renamed",
    from: "old",
  });
  const [whole, cut] = [
    await diffBetween(place, before.tree, tree, 9999),
    await diffBetween(place, before.tree, tree, 200),
  ];
  expect([whole.isCut, cut.isCut, whole.diff.startsWith(cut.diff), cut.diff.at(-1)]).toEqual([
    false,
    true,
    true,
    "\n",
  ]);
});

test("edits of the same size within one second are all seen, also by calls side by side", async () => {
  const { take, write } = await repository({ a: "0" });
  const trees = new Set();
  for (let round = 1; round <= 6; round++) {
    write({ a: String(round) });
    for (const { tree } of await Promise.all([take(), take()])) trees.add(tree);
  }
  expect(trees.size).toBe(6);
});

test("an ignored file counts only while the user tracks it", async () => {
  const { take, since, write, sh } = await repository({ a: "" });
  write({ "x.log": "x" });
  const before = await take();
  write({ ".gitignore": "*.log\n", "y.log": "y" });
  sh("git add -f y.log");
  expect(await since(before)).toEqual(["added .gitignore", "deleted x.log", "added y.log"]);
  for (const [script, change] of [
    ["rm y.log", "deleted y.log"],
    ["echo y >y.log", "added y.log"],
    ["git rm -qf --cached y.log", "deleted y.log"],
    ["git add -f x.log", "added x.log"],
    ["echo >u", "added u"],
    ["echo u >>.git/info/exclude", "deleted u"],
  ]) {
    const last = await take();
    sh(script);
    expect(await since(last)).toEqual([change]);
  }
});

test("it works before the first commit, around nested repositories, and not outside git", async () => {
  const { place, take, since, sh } = await repository();
  const before = await take();
  sh("echo >a; git init -q bare; echo >bare/x; git init -q full; git -C full commit -q --allow-empty -m x");
  expect([before.head, await since(before)]).toEqual([null, ["added a", "added full"]]);
  expect(await snapshot(place, scratchFolder())).toBe(null);
});

test("a project in a subfolder sees only itself", async () => {
  const { place, root, take, write } = await repository({ outer: "", "app/a": "", ".gitignore": "unseen\n" });
  const app = join(root, "app");
  const before = await take(app);
  write({ outer: "1", "app/a": "1", "unseen/a": "" });
  const changes = await changesBetween({ ...place, root: app }, before.head, (await take(app)).tree);
  expect(changes).toEqual([{ path: "a", status: "modified" }]);
  await restoreFiles(place, app, before);
  expect([inFolder(app).read("a"), inFolder(root).read("outer")]).toEqual(["", "1"]);
  expect(await snapshot(place, join(root, "unseen"))).toBe(null);
});

test("a lock or a damaged index that a crash has left is not in the way", async () => {
  const { place, take } = await repository({ a: "1" });
  const before = await take();
  const indexes = join(place.home, "snapshots", place.id, "indexes");
  for (const name of ["index.lock", "index"]) {
    writeFileSync(join(indexes, readdirSync(indexes)[0], name), "torn");
    expect(await take()).toEqual(before);
  }
});

test("files come back after their history is gone, and those replaced are kept", async () => {
  const { place, root, take, write, read, sh } = await repository({
    a: "committed",
    "d/e": "e",
    ".gitignore": ".env\n",
  });
  write({ staged: "staged", ".env": "secret" });
  sh("git add staged; printf odd > \"$(printf 'x\\377')\" || true");
  const before = await take();
  sh(
    "git rm -qrf a d staged; rm -f x*; git commit -q --amend -m other; git reflog expire --expire=now --all; git gc -q --prune=now",
  );
  write({ a: "later", d: "a file now", "new/n": "n", ".gitignore": "*.log\n", "x.log": "log" });
  const git = sh(GIT_FILES);

  const { savedAs } = await restoreFiles(place, root, before);
  expect(["a", "d/e", "staged", ".env", "x.log"].map(read)).toEqual([
    "committed",
    "e",
    "staged",
    "secret",
    "log",
  ]);
  expect(sh(`rm x.log; ${GIT_FILES}`)).toBe(git);
  expect((await take()).tree).toBe(before.tree);
  const saved = inFolder(savedAs.slice(savedAs.indexOf("/")));
  expect(["a", "d", "new/n"].map(saved.read)).toEqual(["later", "a file now", "n"]);
});

import { randomUUID } from "node:crypto";
import { existsSync, readdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { MUSTER } from "../../shared/history.ts";
import { scratchFolder } from "../store/test-store.ts";
import { applyBack } from "./snapshots/apply-back.ts";
import { inFolder, scratchRepository } from "./test-repository.ts";
import { discardWorktree, ensureWorktree } from "./worktrees.ts";

const LINES = "1\n2\n3\n4\n5\n6\n7\n";

async function repository(files = { a: LINES, b: LINES, ".gitignore": "node_modules/\ndist/\n.env\n" }) {
  const made = await scratchRepository(files);
  const make = (kind, id = randomUUID(), source = made.root) =>
    ensureWorktree(made.place, { id, kind, name: "Fix: café!", source });
  /** What a step that runs this in a tree of its own hands back. */
  async function part(script) {
    const { path, start } = await make("own");
    inFolder(path).sh(script);
    return { name: "step", from: start, to: await made.take(path) };
  }
  const apply = async (parts) => (await applyBack(made.place, made.root, parts)).conflicts;
  return { ...made, make, part, apply };
}

test("a branch begins at the last commit, and a step's tree with all that a check needs", async () => {
  const { place, make, take, write, sh } = await repository();
  write({ a: "edited", new: "", ".env": "KEY", "node_modules/x/index.js": "x", "dist/out": "" });
  const branch = await make("branch");
  expect(branch.branch).toBe(`muster/fix-cafe-${branch.id.slice(0, 8)}`);
  expect(inFolder(branch.path).sh("git status --short --ignored; git branch --show-current")).toBe(
    `!! .env\n${branch.branch}\n`,
  );

  const copy = await make("copy");
  expect(copy.start).toEqual(await take());
  expect(inFolder(copy.path).sh("git status --short --ignored; cat node_modules/x/*")).toBe(
    " M a\n?? new\n!! .env\n!! node_modules/\nx",
  );
  for (const { id } of [branch, copy, copy]) await discardWorktree(place, id);
  expect(sh("git worktree list | wc -l; git branch; cat node_modules/x/*").trim()).toBe("1\n* main\nx");
  expect(existsSync(copy.path)).toBe(false);
});

test("one that is ready is left alone, and one that a crash left half made is made again", async () => {
  const { place, root, make } = await repository();
  const row = await make("branch");
  const there = inFolder(row.path);
  there.write({ a: "work" });
  expect([await make("branch", row.id), there.read("a")]).toEqual([row, "work"]);

  for (const damage of [
    "touch $(git rev-parse --git-dir)/index.lock $(git rev-parse --git-dir)/locked",
    "rm .git",
    `touch ${root}/.git/refs/heads/${row.branch}.lock; rm -r "$PWD"`,
  ]) {
    await place.store.write(MUSTER, (writer) => writer.update("worktree", row, { start: null }));
    there.sh(damage);
    expect([await make("branch", row.id), there.read("a")]).toEqual([row, LINES]);
  }
});

test("an empty folder is outside any repository, even if the home is in one", async () => {
  const { place, make } = await repository();
  place.id = randomUUID();
  inFolder(place.home).sh("git init -q");
  const { path } = await make("empty", undefined, scratchFolder());
  onTestFinished(() => rmSync(dirname(path), { recursive: true }));
  expect([readdirSync(path), inFolder(path).sh("git rev-parse 2>/dev/null || echo outside")]).toEqual([
    [],
    "outside\n",
  ]);
});

test("a project in a subfolder works in that subfolder", async () => {
  const { root, make, write } = await repository({ outer: "o", "app/a": "1" });
  write({ "app/a": "2" });
  const { path } = await make("own", undefined, join(root, "app"));
  expect(["a", "../outer"].map(inFolder(path).read)).toEqual(["2", "o"]);
});

test("without git or a commit it says what to do, and a path from another's record is not deleted", async () => {
  const { place, root, make } = await repository(null);
  await expect(make("branch")).rejects.toThrow("Make a first commit");
  await expect(make("own", undefined, scratchFolder())).rejects.toThrow("git init");
  const row = { id: "theirs", driver: place.id, kind: "copy", path: root, createdAt: 0 };
  await place.store.write(MUSTER, (writer) => writer.insert("worktree", row));
  await expect(discardWorktree(place, "theirs")).rejects.toThrow("leaves it alone");
});

const edit = (line, text, file = "a") => `sed 's/${line}/${text}/' ${file} >t; mv t ${file}`;

test("parts are merged with each other and with an edit made meanwhile, once", async () => {
  const { part, apply, read, sh, write } = await repository();
  const parts = [
    await part(`${edit(1, "one")}; mv b c`),
    await part(`${edit(7, "seven")}; ${edit(1, "un", "b")}; git commit -qam x`),
  ];
  sh(edit(4, "four"));
  const expected = ["one\n2\n3\nfour\n5\n6\nseven\n", "un\n2\n3\n4\n5\n6\n7\n"];
  for (const crash of ["", "", "git checkout -q b; rm c"]) {
    sh(crash);
    expect([await apply(parts), read("a"), read("c")]).toEqual([[], ...expected]);
  }
  write({ mine: "" });
  expect([await apply(parts), read("a"), read("c")]).toEqual([[], ...expected]);
  expect(sh("git status --short")).toBe(" M a\n D b\n?? c\n?? mine\n");
});

test("on a conflict nothing is written, and an ignored file or a nested repository is one", async () => {
  const { part, apply, take, write, read } = await repository();
  const parts = [
    await part(`${edit(1, "one")}; echo >fine; echo >d`),
    await part(`${edit(1, "uno")}; mkdir d; echo >d/e`),
    await part(
      "echo theirs >.env; git add -f .env; git init -q sub; git -C sub commit -q --allow-empty -m x",
    ),
  ];
  write({ ".env": "mine" });
  const before = await take();
  expect(await apply(parts)).toEqual([".env", "a", "d", "sub"]);
  expect([await take(), read(".env")]).toEqual([before, "mine"]);
});

test("a write that fails half way is taken back", async () => {
  const { part, apply, take, sh } = await repository({ a: LINES, ".gitattributes": "z filter=broken\n" });
  const parts = [await part(`${edit(1, "one")}; echo z >z`)];
  const before = await take();
  sh("for set in 'clean cat' 'smudge false' 'required true'; do git config filter.broken.$set; done");
  await expect(apply(parts)).rejects.toThrow("Git failed");
  expect(await take()).toEqual(before);
});

import { applyPatch } from "diff";
import fc from "fast-check";
import { projectWith } from "../../../e2e/fixtures/project.ts";
import { expect, test } from "../../../e2e/fixtures/vitest.ts";
import { scratchRepository } from "../../worktrees/test-repository.ts";
import { shownDiff } from "./shown-diff.ts";

async function reviewing(muster) {
  const { call } = await muster.device();
  const { id } = (await call("POST", "/projects", { path: muster.project })).body;
  const get = async (path, query) =>
    (await call("GET", `/projects/${id}/review${path}?${new URLSearchParams(query)}`)).body;
  return async (query) => get("/diff", { ...(await get("", { work: "." })).code, ...query });
}

test("a diff has every kind of change, from where the work left its base", async ({ muster }) => {
  const { sh, branch } = await projectWith(muster, {});
  await sh(String.raw`seq 30 >old; echo a >run; echo a >link; echo a >gone; printf 'a\r\nb\r\n' >win; echo a >space
    git add -A; git commit -qm More; git config diff.noprefix true; git config diff.suppressBlankEmpty true`);
  await branch("other", "echo >other");
  await sh(String.raw`git switch -qc work; git mv old new; echo 31 >>new; git commit -qam Move
    git switch -q main; echo later >later; git add later; git commit -qm Later; git switch -q work
    chmod +x run; rm gone link; ln -s run link; printf 'a\r\nc' >win; printf 'x\0' >data; echo ' a' >space
    echo 'diff --git a/x b/x' >"$(printf -- '-é "\n*')"; git init -q sub; git -C sub commit -q --allow-empty -m x`);
  const diff = await reviewing(muster);

  const files = await diff();
  expect(
    files.map(({ path, status, kind, isUncommitted, hunks }) => [path, status, kind, isUncommitted, hunks]),
  ).toEqual([
    ['-é "\n*', "added", "text", true, "@@ -0,0 +1 @@\n+diff --git a/x b/x"],
    ["data", "added", "binary", true, ""],
    ["gone", "deleted", "text", true, "@@ -1 +0,0 @@\n-a"],
    [
      "link",
      "modified",
      "symlink",
      true,
      "@@ -1 +0,0 @@\n-a\n@@ -0,0 +1 @@\n+run\n\\ No newline at end of file",
    ],
    ["new", "renamed", "text", false, "@@ -28,3 +28,4 @@\n 28\n 29\n 30\n+31"],
    ["run", "modified", "text", true, ""],
    ["space", "modified", "text", true, "@@ -1 +1 @@\n-a\n+ a"],
    ["sub", "added", "submodule", true, expect.stringContaining("+Subproject commit")],
    ["win", "modified", "text", true, "@@ -1,2 +1,2 @@\n a\r\n-b\r\n+c\n\\ No newline at end of file"],
  ]);
  expect(files[5]).toMatchObject({ old: { mode: "100644" }, new: { mode: "100755", bytes: 2 } });
  expect(await diff({ file: "new" })).toEqual([{ ...files[4], from: "old", added: 1, removed: 0 }]);
  expect(await diff({ file: "space", space: "hidden" })).toMatchObject([{ hunks: "" }]);
  expect(await diff({ tree: "--output=x" })).toEqual({
    error: expect.stringContaining("not a whole git id"),
  });

  expect((await muster.run(["review", "diff", ".", "win"])).stdout).toContain(" a\r\n-b\r\n+c\n");
  expect(await muster.json("review", "list")).toMatchObject([
    { work: ".", branch: "work", isDirty: true, isUnmerged: true },
    { work: "refs/heads/other", place: "branch" },
  ]);
});

test("what is past a limit is named or refused, and never cut", { tags: ["full"] }, async ({ muster }) => {
  const { sh } = await projectWith(muster, {});
  await sh("for n in 1 2 3; do seq -f $n%0999g 6000 >big$n; done; seq -f %0999g 11000 >huge; echo z >z");
  const diff = await reviewing(muster);
  const lineCount = ({ hunks }) => hunks && hunks.split("\n").length - 1;
  const files = (await diff()).filter(({ path }) => !path.startsWith(".muster"));
  expect(files.map((file) => [file.path, file.kind, lineCount(file)])).toEqual([
    ["big1", "text", 6000],
    ["big2", "text", 6000],
    ["big3", "text", null],
    ["huge", "large", ""],
    ["z", "text", null],
  ]);
  expect((await diff({ file: "big3" })).map(lineCount)).toEqual([6000]);
  expect(await muster.run(["review", "diff", "."])).toMatchObject({
    exitCode: 1,
    stdout: "",
    stderr: expect.stringContaining("over the limit of 16 MB"),
  });

  await sh("rm big* huge; mkdir many; cd many; seq 20001 | xargs touch");
  expect(await diff()).toEqual({ error: expect.stringContaining("over the limit of 20000") });
});

test("for any names and texts, a file's hunks turn its old text into its new one", async () => {
  const name = fc.string({ unit: fc.constantFrom(...'a é"\\\t\n*:'), minLength: 1 });
  const line = fc.constantFrom(
    "a\n",
    "\n",
    "-- a\n",
    "@@ -1 +1 @@\n",
    "diff --git a b\n",
    "index 1..2\n",
    "é",
  );
  const text = fc.array(line).map((lines) => lines.join(""));
  const changes = fc
    .sample(fc.tuple(name, text, text), { seed: 1, numRuns: 40 })
    .flatMap(([path, old, now], at) => (old === now ? [] : { path: `${path}${at}`, old, now }));
  const filesAt = (side: string) => Object.fromEntries(changes.map((change) => [change.path, change[side]]));
  const { place, take, write, sh } = await scratchRepository(filesAt("old"));
  write(filesAt("now"));
  const head = sh("git rev-parse HEAD").trim();

  const files = await shownDiff(place, { base: head, head, tree: (await take()).tree });
  const old = filesAt("old");
  const patched = files.map(({ path, hunks }) => [path, applyPatch(old[path], `${hunks}\n`)]);
  expect(Object.fromEntries(patched)).toEqual(filesAt("now"));
});

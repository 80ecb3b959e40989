import { chmodSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { wholeSnapshot } from "../snapshots/whole-snapshot.ts";
import { inFolder, scratchRepository } from "../test-repository.ts";
import { advanceBranch } from "./advance.ts";
import { commitAll } from "./commit-all.ts";
import { commitOnto, mergeInRepository } from "./merge-commits.ts";

/** `work` has two commits, and `main`, which is checked out, has one more than when it branched. */
async function diverged(more = "") {
  const repository = await scratchRepository({ a: "1\n", b: "1\n", c: "1\n", ".gitignore": "*.env\n" });
  const { root, sh } = repository;
  sh(`git config user.name Lander; git config user.email lander@localhost
    git switch -qc work; echo 2 > a; git commit -qam "Änder a"; echo new > new.env; mkdir d; echo 1 > d/e
    git add -f new.env d; git commit -qm second; git switch -q main; echo 2 > b; git commit -qam later; ${more}`);
  const [base, head] = sh("git rev-parse main work").split("\n");
  const prepare = async (strategy = "merge") =>
    commitOnto(root, { base, head }, (await mergeInRepository(root, base, head)).tree, strategy, "Land it");
  return { ...repository, base, prepare };
}

test.for([
  ["merge", "Land it/Lander\nlater/Test\n"],
  ["squash", "Land it/Lander\nlater/Test\n"],
  ["rebase", "second/Test\nÄnder a/Test\nlater/Test\n"],
])("%s keeps both sides, and the open checkout follows with nothing staged", async ([strategy, log]) => {
  const { root, sh, prepare } = await diverged();
  sh("echo mine > c; echo loose > untracked");
  await advanceBranch(root, "main", await prepare(strategy));
  expect(sh("cat a b c d/e")).toBe("2\n2\nmine\n1\n");
  expect(sh("git status --porcelain -- . ':!.muster'")).toBe(" M c\n?? untracked\n");
  expect(sh("git log --first-parent --format=%s/%an")).toBe(`${log}first/Test\n`);
  expect(sh("git log --merges --format=%s")).toBe(strategy === "merge" ? "Land it\n" : "");
});

test.for([
  ["an edit", "echo mine > a", "a"],
  ["a staged edit", "echo mine > a; git add a", "a"],
  ["a deletion", "rm a", "a"],
  ["an ignored file", "echo secret > new.env", "new.env"],
  ["an untracked file", "mkdir d; echo mine > d/e", "d/e"],
  ["a file where a folder goes", "echo mine > d", "d"],
])("%s in the checkout is never overwritten", async ([, script, path]) => {
  const { root, sh, base, prepare } = await diverged();
  sh(script);
  const everything = "git rev-parse main; git status --porcelain --ignored; cat a new.env d d/e 2>&1 || true";
  const before = sh(everything);
  await expect(advanceBranch(root, "main", await prepare())).rejects.toThrow(
    `uncommitted changes to ${path}.`,
  );
  expect(sh(everything)).toBe(before);
  expect(before).toContain(base);
});

test.for(["", "git switch -q --detach"])(
  "a commit that reaches the base meanwhile is kept: %j",
  async (leave) => {
    const { root, sh, prepare } = await diverged();
    const commit = await prepare();
    sh(`git commit -q --allow-empty -m raced; ${leave}`);
    await expect(advanceBranch(root, "main", commit)).rejects.toThrow("Git failed");
    expect(sh("git log -1 --format=%s main")).toBe("raced\n");
  },
);

test("a base that is open nowhere moves alone", async () => {
  const { root, sh, prepare } = await diverged("git switch -qc other");
  await advanceBranch(root, "main", await prepare());
  expect(sh("git show main:a; cat a; git branch --show-current")).toBe("2\n1\nother\n");
});

test("a base that is being rebased is left alone", async () => {
  const { root, sh, prepare } = await diverged();
  sh("git rebase -q --exec false HEAD~1 || true");
  await expect(advanceBranch(root, "main", await prepare())).rejects.toThrow("Finish or abort");
});

test("a rebase that would lose what a merge commit changed is refused", async () => {
  const evil =
    "git switch -q work; git merge -q --no-commit main; echo 3 > c; git commit -qam m; git switch -q main";
  await expect((await diverged(evil)).prepare("rebase")).rejects.toThrow("Squash or merge it instead");
});

test("a commit runs the checkout's hooks and never the tree's, and a refusal leaves the index alone", async () => {
  const hook = (text) => `#!/bin/sh\n${text}\n`;
  const { place, root, sh, write } = await scratchRepository({ a: "1\n" });
  const top = join(place.home, "tree");
  sh(
    `git config user.name U; git config user.email u@localhost; git config core.hooksPath hooks; git worktree add -qb work ${top}`,
  );
  const tree = inFolder(top);
  write({ "hooks/pre-commit": hook('if grep -q secret a; then echo "a holds a secret"; exit 1; fi') });
  tree.write({ "hooks/pre-commit": hook("touch ran"), a: "secret\n" });
  for (const folder of [root, top]) chmodSync(join(folder, "hooks/pre-commit"), 0o755);
  const commit = () => commitAll(place, top, "Ändern\n\n# Kept", { PATH: process.env.PATH });

  await expect(commit()).rejects.toThrow("Nothing was committed: a holds a secret");
  expect(tree.sh("git status --porcelain")).toBe(" M a\n?? hooks/\n");
  tree.write({ a: "2\n" });
  await commit();
  expect(tree.sh("git status --porcelain; git log -1 --format=%B; git ls-files")).toBe(
    "Ändern\n\n# Kept\n\na\nhooks/pre-commit\n",
  );
});

test("what a sparse checkout leaves out is neither shown nor committed as deleted", async () => {
  const { place, root, sh } = await scratchRepository({ "in/a": "1\n", "out/b": "1\n" });
  sh("git config user.name U; git config user.email u@localhost; git sparse-checkout set in; echo 2 > in/a");
  const { tree } = await wholeSnapshot(place, root);
  await commitAll(place, root, "Edit", { PATH: process.env.PATH });
  expect(sh("git show --format=%T --name-status; git status --porcelain; ls")).toBe(
    `${tree}\n\nM\tin/a\nin\n`,
  );
});

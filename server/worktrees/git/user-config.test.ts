import { expect, test } from "vitest";
import { scratchRepository } from "../test-repository.ts";
import { advanceBranch } from "./advance.ts";
import { commitOnto } from "./merge-commits.ts";

test.for(["branch.main.mergeOptions --squash", "branch.main.mergeOptions '-s ours'", "pull.twohead ours"])(
  "a branch moves to exactly its commit, whatever is set for merges: %s",
  async (setting) => {
    const { root, sh } = await scratchRepository({ a: "1\n" });
    sh(`git switch -qc work; echo 2 > a; git commit -qam work; git switch -q main; git config ${setting}
    git config user.name U; git config user.email u@localhost`);
    const commit = sh("git rev-parse work").trim();
    await advanceBranch(root, "main", commit);
    expect(sh("git rev-parse main; cat a")).toBe(`${commit}\n2\n`);
  },
);

test("a commit's message is not labelled with another encoding than it has", async () => {
  const { root, sh } = await scratchRepository({ a: "1\n" });
  sh("git config i18n.commitEncoding ISO-8859-1");
  const [base, tree] = sh("git rev-parse HEAD HEAD^{tree}").split("\n");
  const commit = await commitOnto(root, { base, head: base }, tree, "squash", "Größe");
  expect(sh(`git log -1 --encoding=UTF-8 --format=%s ${commit}`)).toBe("Größe\n");
});

test.for([
  ["core.autocrlf input", String.raw`printf 'one\r\n' > new`],
  ["core.fileMode false", "echo one > new; chmod +x new"],
  ["core.symlinks false", "ln -s a new"],
])("with %s, a file that a merge brings is not an uncommitted change", async ([setting, make]) => {
  const { sh, take } = await scratchRepository({ a: "1\n" });
  sh(
    `git switch -qc other; ${make}; git add new; git commit -qm new; git switch -q main; git config ${setting}`,
  );
  await take();
  sh("git merge -q other");
  expect((await take()).tree).toBe(sh("git rev-parse HEAD^{tree}").trim());

  sh("echo 2 > a; git add a; echo 3 > a");
  expect((await take()).tree).toBe(sh("git add a; git write-tree").trim());
});

test("a hook that is set in the config does not run", async () => {
  const { root, sh } = await scratchRepository({ a: "1\n" });
  sh(`git switch -qc work; git commit -q --allow-empty -m work; git switch -q main
    git config hook.note.command 'touch ran'; git config hook.note.event post-merge`);
  await advanceBranch(root, "main", sh("git rev-parse work").trim());
  expect(sh("ls")).toBe("a\n");
});

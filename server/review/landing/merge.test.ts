import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { writeFiles } from "../../../e2e/fixtures/files.ts";
import { startForge } from "../../../e2e/fixtures/forge/index.ts";
import { projectWith } from "../../../e2e/fixtures/project.ts";
import { expect, test } from "../../../e2e/fixtures/vitest.ts";

const checks = [{ name: "apart", command: "! { test -e left && test -e right; }" }];

const refusal = async (muster, ...args) => {
  const { exitCode, stderr } = await muster.run(args);
  expect(exitCode).toBe(1);
  return stderr;
};

test("an agent's work lands only with fresh verdicts on the merged result, and its ticket is then done", async ({
  muster,
}) => {
  await muster.addScripted();
  const { sh } = await projectWith(muster, { checks });
  const ticket = await muster.json("ticket", "add", "Add the left side");
  const { id } = await muster.json(
    "agent",
    "start",
    "--provider",
    "plain",
    "--worktree",
    "--ticket",
    ticket.id,
    "[[sh echo 1 > left]]",
  );
  await muster.json("agent", "wait", id);

  await muster.json("check", id);
  expect(await refusal(muster, "merge", id)).toContain("uncommitted changes");
  await muster.json("commit", id, "--no-edit");

  // The verdict has followed the commit, and only the base now makes it stale.
  await sh("echo 1 > right; git add right; git commit -qm right");
  expect(await refusal(muster, "merge", id)).toContain('"apart" is stale: the base has moved');
  expect((await muster.run(["check", id])).exitCode).toBe(1);
  expect(await refusal(muster, "merge", id)).toContain('"apart" failed');

  await sh("git mv right middle; git commit -qm middle");
  await muster.json("check", id);
  const landing = await muster.json("merge", id, "--strategy", "squash");
  expect(landing).toMatchObject({ commit: await sh("git rev-parse main"), override: null });
  expect(await sh("git log -1 --format=%s; ls; git status --porcelain -uno")).toBe(
    "Add the left side\nREADME.md\nleft\nmiddle",
  );
  expect(await muster.json("ticket", "show", ticket.id)).toMatchObject({ status: "done" });

  await expect.poll(() => sh("git branch --format='%(refname:short)'")).toBe("main");
  expect(await muster.json("verdicts", ticket.id)).toMatchObject([
    { by: "apart", passed: true, stale: false },
  ]);
  expect(await refusal(muster, "merge", id)).toContain("is in main already");
});

test("an override is recorded, a merge happens once, and a conflict changes nothing", async ({ muster }) => {
  const { sh, branch } = await projectWith(muster, {});
  await branch("one", "echo one > README.md");
  await branch("two", "echo two > README.md");
  expect(await refusal(muster, "merge", "one")).toContain("no fresh approval");

  const both = await Promise.all(
    [1, 2].map(() => muster.run(["--json", "merge", "one", "--override", "Only docs"])),
  );
  expect(both.map(({ exitCode }) => exitCode).sort()).toEqual([0, 1]);
  expect(JSON.parse(both.map(({ stdout }) => stdout).join("")).override).toEqual({
    reason: "Only docs",
    obstacles: [expect.stringContaining("no fresh approval")],
  });

  expect((await muster.run(["review", "diff", "one"])).stdout).toContain("+one");

  const everything = "git for-each-ref; git status --porcelain; cat README.md";
  const before = await sh(everything);
  expect(await refusal(muster, "merge", "two", "--override", "Hurry")).toContain(
    "conflicts with main in README.md",
  );
  expect(await sh(everything)).toBe(before);
});

test("a conflict goes to the agent, and a branch is brought up to date", { tags: ["full"] }, async ({
  muster,
}) => {
  await muster.addScripted();
  const { sh } = await projectWith(muster, { checks });
  const { id, cwd } = await muster.json(
    "agent",
    "start",
    "--provider",
    "scripted",
    "--worktree",
    "[[sh echo mine > README.md]]",
  );
  await muster.json("agent", "wait", id);
  await muster.json("commit", id, "-m", "Mine");
  await sh("echo 1 > other; git add other; git commit -qm other");
  expect(await muster.json("update", id)).toMatchObject({ gained: 1 });
  expect(existsSync(join(cwd, "other"))).toBe(true);

  await sh("echo theirs > README.md; git commit -qam theirs");
  expect(await refusal(muster, "update", id)).toContain("in README.md");
  await muster.json("update", id, "--hand-over");
  await expect.poll(async () => (await muster.json("agent", "screen", id)).text).toContain('"README.md"');
  expect(readFileSync(join(cwd, "README.md"), "utf8")).toMatch(/<{7}.*mine.*theirs/s);
  expect(await refusal(muster, "commit", id, "--no-edit")).toContain(
    "conflict markers are still in README.md",
  );

  writeFiles(cwd, { "README.md": "both\n" });
  await muster.json("commit", id, "--no-edit");
  await muster.json("check", id);
  await muster.json("merge", id);
  expect(await sh("cat README.md")).toBe("both");
});

test("a merge that a crash cuts short is recorded after the restart", { tags: ["full"] }, async ({
  muster,
}) => {
  const { sh } = await projectWith(muster, {});
  await muster.addScripted();
  const ticket = await muster.json("ticket", "add", "Crash");
  const { id } = await muster.json(
    "agent",
    "start",
    "--provider",
    "plain",
    "--worktree",
    "--ticket",
    ticket.id,
    "[[sh echo 1 > new]]",
  );
  await muster.json("agent", "wait", id);
  await muster.json("commit", id, "--no-edit");

  // A filter runs while git writes the checkout's files, which is just before the base moves.
  const { serverPid } = await muster.json("status");
  writeFiles(muster.root, { "crash.sh": `kill -9 ${serverPid}; cat\n` });
  await sh(
    `git config filter.crash.smudge "sh ${muster.root}/crash.sh"; echo "new filter=crash" > .git/info/attributes`,
  );
  await refusal(muster, "merge", id, "--override", "Test");
  await sh("rm .git/info/attributes");

  await muster.json("agent", "list");
  await expect.poll(() => muster.json("ticket", "show", ticket.id)).toMatchObject({ status: "done" });
  expect(await sh("git rev-list --merges --count main; cat new")).toBe("1\n1");
});

test("a review that fails before its verdict holds the merge", { tags: ["full"] }, async ({ muster }) => {
  const { branch } = await projectWith(muster, { checks });
  await branch("one", "echo one > left");
  await muster.json("check", "one");
  const action = (name) => ({ kind: "action", name, action: name });
  const reviewer = { provider: "scripted", headless: true, review: "findings", prompt: "[[exit 1]]" };
  const steps = [action("gather-diff"), reviewer, action("merge-findings"), action("record-verdict")];
  await muster.addScripted();
  const { run } = await muster.runCombo(steps, "--on", "one", "--wait");
  expect(run.state).toBe("failed");
  expect(await refusal(muster, "merge", "one")).toContain('"chain" ended without a verdict');
  expect(await muster.json("attention")).toMatchObject([{ run: run.id, name: "chain · one" }]);
  await muster.json("merge", "one", "--override", "Known");
  expect(await muster.json("attention")).toEqual([]);
});

test("what only this machine should have does not land", { tags: ["full"] }, async ({
  muster,
  onTestFinished,
}) => {
  const { sh } = await projectWith(muster, { checks: [{ name: "never", command: "false" }] });
  await sh(`git init -q ../lib; git -C ../lib commit -q --allow-empty -m Lib
    git -c protocol.file.allow=always submodule -q add ../lib lib
    echo .env > .gitignore; echo PASSWORD=hunter22 > .env; git add .gitignore; git commit -qm Lib`);
  const forge = await startForge("github");
  onTestFinished(() => forge.close());
  await forge.host(muster);
  const script = "echo dist > .gitignore; git -C lib commit -q --allow-empty -m More";
  const { id, cwd } = await muster.json(
    "agent",
    "start",
    "--provider",
    "shell",
    "--headless",
    "--worktree",
    script,
  );
  await muster.json("agent", "wait", id);
  expect(await refusal(muster, "commit", id, "--no-edit")).toContain("it would take .env");
  const review = [{ kind: "action", action: "gather-diff" }];
  expect((await muster.runCombo(review, "--on", id)).stderr).toContain("The diff holds .env");

  const base = await sh("git commit -q --allow-empty -m Later; git rev-parse HEAD");
  await sh(`git merge -q --no-ff --no-commit ${base}; git add -A; git commit -qm Merge`, cwd);
  expect(await refusal(muster, "pr", "open", id)).toContain("its commits hold .env");
  await sh("git reset -q HEAD^; git add -A; git commit -qm All; git rm -q .env; git commit -qm Less", cwd);
  expect(await refusal(muster, "pr", "open", id)).toContain("its commits hold .env");
  await muster.run(["check", id]);
  await sh("rm .muster/config.json");
  expect(await refusal(muster, "merge", id)).toMatch(/hold \.env.*submodule lib.*"never" failed/);
});

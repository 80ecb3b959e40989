import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { writeFiles } from "../../../e2e/fixtures/files.ts";
import { expect, test } from "../../../e2e/fixtures/vitest.ts";
import { group, inProject, plain, report, scripted, shell } from "../test-steps.ts";

test("members work apart and blind, and the next step gets all their work, labelled", async ({ muster }) => {
  await muster.addScripted();
  const { id } = await muster.json("ticket", "add", "Fix login");
  const go = join(muster.root, "go");
  const a = scripted(`[[sh echo A > a.txt]] ${report("done", { summary: "Secret of a" })}`);
  const b = plain(`[[await ${go}]] [[sh ls > b.txt]] [[say Said by b]]`);
  const steps = [shell("echo draft > draft.txt"), group({ a, b }), plain("[[save given]]")];
  const { run } = await muster.runCombo(steps, "--ticket", id);
  await expect
    .poll(async () => (await muster.json("run", "show", run.id)).steps[1])
    .toMatchObject({ state: "running", steps: [{ state: "succeeded" }, { state: "running" }] });
  expect(existsSync(join(muster.project, "a.txt"))).toBe(false);
  expect(JSON.stringify(await muster.json("ticket", "context", id))).not.toContain("Secret of a");

  writeFiles(muster.root, { go: "" });
  const { attempts } = await muster.json("run", "wait", run.id);
  expect(inProject(muster, "a.txt")).toBe("A\n");
  expect(inProject(muster, "b.txt").split("\n")).toEqual(expect.arrayContaining(["draft.txt"]));
  expect(inProject(muster, "b.txt")).not.toContain("a.txt");
  expect(inProject(muster, "given")).toMatch(
    /from "a".*added a\.txt.*Secret of a.*from "b".*added b\.txt.*Said by b/s,
  );
  expect(JSON.stringify(await muster.json("ticket", "context", id))).toContain("Secret of a");
  await expect.poll(() => attempts.map(({ cwd }) => existsSync(cwd))).toEqual([true, false, false, true]);
});

test("members that conflict apply nothing and keep their work; one is retried alone", async ({ muster }) => {
  const counted = (name) => `echo x >> ${muster.root}/${name}`;
  const members = { a: shell(`${counted("a")}; echo A > same`), b: shell(`${counted("b")}; echo B > same`) };
  const { run } = await muster.runCombo([group(members), shell("true")], "--wait");
  expect(run).toMatchObject({
    reason: expect.stringContaining("conflict in same"),
    steps: [{ state: "failed" }, { state: "pending" }],
  });
  expect(existsSync(join(muster.project, "same"))).toBe(false);

  await muster.json("run", "retry", run.id, "--from", "b", "--prompt", "echo B > other", "--wait");
  expect(["same", "other", "../../a"].map((name) => inProject(muster, name))).toEqual(["A\n", "B\n", "x\n"]);
  expect(readFileSync(join(run.attempts[1].cwd, "same"), "utf8")).toBe("B\n");
});

test("a conflict goes to the group's onFail, whose fixer learns where", { tags: ["full"] }, async ({
  muster,
}) => {
  const members = {
    a: shell("echo A > same"),
    b: shell("test -f fixed || echo B > same"),
    c: shell("touch c"),
  };
  await muster.addScripted();
  const onFail = { fix: plain("[[save fixed]]"), rounds: 1 };
  const { run } = await muster.runCombo([group(members, { onFail })], "--wait");
  expect([run.state, inProject(muster, "same"), inProject(muster, "c")]).toEqual(["succeeded", "A\n", ""]);
  expect(inProject(muster, "fixed")).toMatch(
    /"b" \(failed\).*not in the run's tree.*"conflicts":\["same"\]/s,
  );
  expect(readFileSync(join(run.attempts[1].cwd, "same"), "utf8")).toBe("B\n");

  const stubborn = { a: shell("echo 1 > same"), b: shell("echo 2 > same") };
  const spent = await muster.runCombo([group(stubborn, { onFail })], "--wait");
  expect(spent.run).toMatchObject({ state: "failed", reason: expect.stringContaining("conflict in same") });
  expect(spent.run.attempts).toHaveLength(5);
});

test("a failed member lets the others finish, and a retry repeats only that one", async ({ muster }) => {
  const members = { a: shell(`test -f ${muster.root}/go`), b: shell(`echo x >> ${muster.root}/b; touch b`) };
  const { run } = await muster.runCombo([group(members)], "--wait");
  expect(run).toMatchObject({
    reason: '"a": Ended with exit 1',
    steps: [{ state: "failed", steps: [{ state: "failed" }, { state: "succeeded" }] }],
  });
  writeFiles(muster.root, { go: "" });
  await muster.json("run", "retry", run.id, "--wait");
  expect([inProject(muster, "b"), readFileSync(join(muster.root, "b"), "utf8")]).toEqual(["", "x\n"]);
});

test("two writers in one tree are refused", async ({ muster }) => {
  const writer = shell("true", { tree: "run" });
  expect((await muster.runCombo([group({ a: writer, b: writer })])).stderr).toContain(
    '"a" and "b" would write in one tree',
  );
});

test("a run in a worktree leaves the checkout alone, and a copy is thrown away", async ({ muster }) => {
  const { run } = await muster.runCombo(
    [shell("touch kept"), shell("rm kept; touch lost", { tree: "copy" })],
    "--worktree",
    "--wait",
  );
  expect(run).toMatchObject({ state: "succeeded", branch: expect.stringMatching(/^muster\/chain-/) });
  const has = (folder) => ["kept", "lost"].filter((name) => existsSync(join(folder, name)));
  expect([has(run.cwd), has(muster.project)]).toEqual([["kept"], []]);

  const steps = [{ kind: "agent", name: "a", ...shell("true") }];
  writeFiles(muster.root, { "task.json": { name: "chain", inputs: [{ name: "task" }], steps } });
  const flags = ["--input", "task=Round refunds\nto cents", "--worktree", "--wait"];
  expect(await muster.json("combo", "run", join(muster.root, "task.json"), ...flags)).toMatchObject({
    subject: "Round refunds",
    branch: expect.stringMatching(/^muster\/round-refunds-\w{8}$/),
  });
});

test("an agent in an empty folder gets its brief, and no way into the record", async ({ muster }) => {
  await muster.addScripted();
  const { id } = await muster.json("ticket", "add", "Secret plan");
  const tries = "[[sh ls -A | wc -l]] [[mcp list_tickets]] [[sh muster ticket list]]";
  const steps = [shell("echo Secret output"), scripted(`${tries} ${report("done")}`, { tree: "empty" })];
  const { run } = await muster.runCombo(steps, "--ticket", id, "--wait");
  expect(run.steps[1].output).toMatch(/^ *0\n.*There is no tool.*only these commands: report\./s);
  expect([run.state, JSON.stringify(run.attempts[1]).includes("Secret")]).toEqual(["succeeded", false]);
});

test("an own tree stays if it holds work that cannot be applied", async ({ muster }) => {
  writeFiles(muster.project, { ".gitignore": ".env\n" });
  const { run } = await muster.runCombo(
    [shell("echo X > .env; git init -q sub; echo X > sub/x", { tree: "own" })],
    "--wait",
  );
  await expect
    .poll(async () => JSON.stringify((await muster.json("run", "show", run.id)).events))
    .toMatch(/is kept at .*sub\/, \.env/);
  expect((await muster.run(["worktree", "remove", run.steps[0].agent])).stderr).toContain(
    "ignored or nested",
  );
  expect(readFileSync(join(run.attempts[0].cwd, "sub/x"), "utf8")).toBe("X\n");
});

test("a run's worktree that was deleted comes back with its files", { tags: ["full"] }, async ({
  muster,
}) => {
  const { run } = await muster.runCombo(
    [shell("echo work > made"), { kind: "approval" }, shell("cat made")],
    "--worktree",
    "--wait",
  );
  rmSync(run.cwd, { recursive: true });
  expect((await muster.run(["run", "approve", run.id, "--wait"])).stdout).toContain("is gone");
  expect((await muster.json("run", "retry", run.id, "--restore", "--wait")).steps[2].output).toBe("work");
  await muster.json("worktree", "remove", run.id, "--force");
});

test("a member that is queued behind one that needs a person does not hold a wait up", async ({ muster }) => {
  await muster.addScripted();
  await muster.json("limits", "--max-agents", "1");
  const { run } = await muster.runCombo(
    [group({ a: scripted("[[ask Why?]]"), b: scripted("[[ask Why?]]") })],
    "--wait",
  );
  expect(run).toMatchObject({ state: "waiting", reason: "Why?" });
});

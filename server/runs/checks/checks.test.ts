import { writeFiles } from "../../../e2e/fixtures/files.ts";
import { expect, test } from "../../../e2e/fixtures/vitest.ts";
import { check, inProject, plain, shell } from "../test-steps.ts";

const builtIn = (builtin, fields) => ({ kind: "check", builtin, ...fields });

test("a failed check goes to its fixer with the evidence, for a bounded number of rounds", async ({
  muster,
}) => {
  await muster.addScripted();
  const fix = plain("[[save given]] [[sh echo x >> fixes]]");
  const needs = (lines, rounds) =>
    check(`echo "has $(cat fixes | wc -l)"; [ $(cat fixes | wc -l) -ge ${lines} ] || exit 4`, {
      onFail: { fix, rounds },
    });
  const { run } = await muster.runCombo(
    [shell("touch fixes; echo x >> built"), needs(2, 2), plain("[[save next]]")],
    "--wait",
  );
  expect(run).toMatchObject({
    state: "succeeded",
    steps: [{}, { state: "succeeded", round: 2, exitCode: 0 }, {}],
  });
  expect(inProject(muster, "built")).toBe("x\n");
  expect(inProject(muster, "given")).toMatch(/^You are the fixer.*failed, exit code 4\..*\nhas 1\n/s);
  expect(inProject(muster, "next")).toMatch(/from the fixer of "two".*modified fixes.*passed, exit code 0/s);
  expect(run.attempts[1].decision).toContain("round 1 of 2");

  const spent = (await muster.runCombo([needs(9, 1), shell("true")], "--wait")).run;
  expect(spent).toMatchObject({
    state: "failed",
    steps: [{ state: "failed", exitCode: 4, output: "has 3" }, { state: "pending" }],
  });
  expect(spent.attempts.at(-1).decision).toBe("The run failed here after 1 fix round");
});

test("a rejection can send the run back to an earlier step, with the person's note", {
  tags: ["full"],
}, async ({ muster }) => {
  await muster.addScripted();
  const steps = [
    shell("echo x >> first"),
    plain("[[save given]]"),
    { kind: "approval", onFail: { from: "two" } },
  ];
  const { run } = await muster.runCombo(steps, "--wait");
  await muster.run(["run", "reject", run.id, "--note", "Use tabs", "--wait"]);
  expect(inProject(muster, "given")).toMatch(/A person rejected it.*\nUse tabs\n/s);
  expect(inProject(muster, "first")).toBe("x\n");
  await muster.run(["run", "reject", run.id, "--wait"]);
  expect(await muster.json("run", "show", run.id)).toMatchObject({ state: "failed", reason: "Rejected" });
  expect(await muster.json("attention")).toEqual([]);
});

test("path checks go by git, from how the run found the files", async ({ muster }) => {
  writeFiles(muster.project, { "mine.txt": "uncommitted, and there before" });
  const change = (name) =>
    shell(`mkdir -p 'app/[id]' docs; echo ${name} > 'app/[id]/page.ts'; echo ${name} > docs/.a.md`);
  const passing = [
    builtIn("paths-changed", { paths: ["app/[id]/page.ts", "./docs/"] }),
    builtIn("only-paths", { paths: ["app", "**/*.md"] }),
  ];
  expect((await muster.runCombo([change("a"), ...passing], "--wait")).run.state).toBe("succeeded");
  for (const [step, reason] of [
    [builtIn("paths-changed", { paths: ["docs", "mine.txt"] }), "Not changed: mine.txt"],
    [builtIn("only-paths", { paths: ["app", "doc"] }), "Changed outside: docs/.a.md"],
  ]) {
    const { run } = await muster.runCombo([change(step.builtin), step], "--wait");
    expect(run).toMatchObject({ state: "failed", reason, steps: [{}, { exitCode: 1, output: reason }] });
  }
});

test("the ticket check notices a changed ticket or dependency, but not the run's own claim", async ({
  muster,
}) => {
  const before = await muster.json("ticket", "add", "Schema", "--status", "done");
  const { id } = await muster.json("ticket", "add", "Login", "--depends-on", before.id);
  const steps = [builtIn("ticket-unchanged"), { kind: "approval" }, builtIn("ticket-unchanged")];
  const { run } = await muster.runCombo(steps, "--ticket", id, "--wait");
  await muster.json("ticket", "move", before.id, "ready");
  await muster.run(["run", "approve", run.id, "--wait"]);
  expect(await muster.json("run", "show", run.id)).toMatchObject({
    reason: `Changed since the start: the status of dependency ${before.id.slice(0, 4)}`,
    steps: [{ state: "succeeded" }, { state: "succeeded" }, { state: "failed" }],
  });
});

test("every check of the project speaks; with none, a person must", async ({ muster }) => {
  const { run } = await muster.runCombo([builtIn("project-checks")], "--wait");
  expect(run).toMatchObject({ state: "waiting", steps: [{ need: "ruling" }] });

  const checks = [
    { name: "lint", command: "exit 2" },
    { name: "test", command: "true" },
  ];
  writeFiles(muster.project, { ".muster/config.json": { checks } });
  await muster.json("trust", "--yes");
  expect((await muster.runCombo([builtIn("project-checks")], "--wait")).run).toMatchObject({
    state: "failed",
    attempts: [
      { label: "lint", handoff: { check: { command: "exit 2", exitCode: 2, passed: false } } },
      { label: "test", state: "succeeded" },
    ],
  });
});

test("a check runs unattended, and only its exit code speaks for it", async ({ muster }) => {
  const steps = [
    check('! read line && [ "$CI" = true ] && echo gone && tput clear && echo end'),
    check("muster report done; exit 1"),
  ];
  const { run } = await muster.runCombo(steps, "--wait");
  expect(run.steps).toMatchObject([
    { state: "succeeded", output: "end", outputLabel: "truncated" },
    { state: "failed" },
  ]);
  expect(run.attempts[1].handoff.claim).toBeUndefined();
});

test("after a rejection the inner fix rounds begin anew, and the note outlasts them", {
  tags: ["full"],
}, async ({ muster }) => {
  await muster.addScripted();
  const everySecond = check("echo x >> tries; [ $(($(wc -l < tries) % 2)) = 0 ]", {
    onFail: { from: "one" },
  });
  const { run } = await muster.runCombo(
    [plain("[[save given]]"), everySecond, { kind: "approval", onFail: { from: "one" } }],
    "--wait",
  );
  await muster.run(["run", "reject", run.id, "--note", "Use tabs", "--wait"]);
  expect([inProject(muster, "tries"), inProject(muster, "given")]).toEqual([
    "x\nx\nx\nx\n",
    expect.stringContaining("Use tabs"),
  ]);
});

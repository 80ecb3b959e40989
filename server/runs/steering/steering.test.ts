import { existsSync } from "node:fs";
import { join } from "node:path";
import { writeFiles } from "../../../e2e/fixtures/files.ts";
import { expect, test } from "../../../e2e/fixtures/vitest.ts";
import { check, inProject, plain, report, scripted, shell } from "../test-steps.ts";

const shown = (muster, { id }) => expect.poll(() => muster.json("run", "show", id));

test("an approval shows its evidence, and waits across a crash and a stop", async ({ muster }) => {
  const steps = [
    check("echo 12 passed"),
    shell("true"),
    { kind: "approval", prompt: "Ship it?" },
    shell("touch shipped", { name: "ship" }),
  ];
  const { run } = await muster.runCombo(steps, "--wait");
  await muster.killServer();
  await muster.json("run", "list");
  await muster.json("stop");
  expect(await muster.json("attention")).toMatchObject([{ kind: "input", run: run.id, reason: "Ship it?" }]);
  expect((await muster.run(["run", "show", run.id])).stdout).toMatch(
    /exit code 0.*12 passed.*Ship it\?.*run approve/s,
  );
  expect((await muster.run(["run", "approve", run.id, "--attempt", run.attempts[0].id])).stderr).toContain(
    "moved on",
  );
  expect(existsSync(join(muster.project, "shipped"))).toBe(false);

  await muster.json("run", "approve", run.id);
  await muster.json("run", "wait", run.id);
  const lines = (await muster.run(["run", "export", run.id])).stdout
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(lines).toMatchObject([
    { type: "run", state: "succeeded" },
    { type: "attempt", step: "one" },
    { step: "two" },
    { step: "three", handoff: { ruling: { status: "done" } } },
    { step: "ship", handoff: { changed: { files: [{ path: "shipped" }] } } },
  ]);
});

test("a person rules a quiet step, and answers a headless one that has exited", { tags: ["full"] }, async ({
  muster,
}) => {
  await muster.addScripted();
  const blocked = scripted(report("blocked", { questions: ["Which port?"] }), { headless: true });
  const { run } = await muster.runCombo([scripted("[[say Hm]]"), blocked], "--wait");
  expect((await muster.run(["run", "approve", run.id])).stderr).toContain("No step waits for approval");
  await muster.run(["run", "rule", run.id, "done", "--note", "I looked", "--wait"]);
  await shown(muster, run).toMatchObject({
    reason: "Reported blocked: Which port?",
    steps: [{ state: "succeeded" }, { need: "answers", prompt: expect.stringContaining("I looked") }],
  });
  await muster.json("run", "answer", run.id, `8080 [[save given]] ${report("done")}`, "--wait");
  expect(inProject(muster, "given")).toContain("A person answers:\n8080");
});

test("a take-over holds the reminder, the time limit and the advance", { tags: ["full"] }, async ({
  muster,
}) => {
  await muster.addScripted();
  const { run } = await muster.runCombo([scripted("[[await go]]"), shell("true")]);
  await muster.json("run", "take-over", run.id);
  writeFiles(muster.project, { go: "" });
  const { agent } = run.steps[0];
  await muster.json("agent", "wait", agent);
  await muster.json("agent", "send", agent, report("done"));
  expect(await muster.json("agent", "wait", agent)).toMatchObject({
    alive: true,
    result: { status: "done" },
  });
  const held = await muster.json("run", "show", run.id);
  expect(held).toMatchObject({ state: "waiting", steps: [{ need: "hand-back" }, { state: "pending" }] });
  expect(held.attempts[0].events.map(({ text }) => text)).toEqual(["A person took it over"]);
  expect(await muster.json("attention")).toEqual([]);
  expect(await muster.json("run", "hand-back", run.id, "--wait")).toMatchObject({ state: "succeeded" });
});

test("a time limit or a budget ends a step, and only a larger budget lets the run go on", async ({
  muster,
}) => {
  const late = (await muster.runCombo([shell("echo begun; sleep 600", { minutes: 0.01 })], "--wait")).run;
  expect(late).toMatchObject({ state: "failed", reason: "It has reached its time limit of 0.01 min" });

  const fix = shell("touch fixed");
  const { run } = await muster.runCombo(
    [check("sleep 600", { onFail: { fix } })],
    "--minutes",
    "0.01",
    "--dollars",
    "2",
    "--wait",
  );
  expect(run).toMatchObject({
    reason: "The run has reached its budget of 0.01 min",
    attempts: [{ state: "failed" }],
  });
  expect((await muster.run(["run", "retry", run.id])).stderr).toContain("Retry with a larger one");
  const { budget } = await muster.json(
    "run",
    "retry",
    run.id,
    "--minutes",
    "5",
    "--command",
    "true",
    "--wait",
  );
  expect(budget).toEqual({ dollars: 2, minutes: 5 });
});

test("a pause lets the step end, and starts no other", async ({ muster }) => {
  await muster.addScripted();
  const { run } = await muster.runCombo([plain("[[await go]]"), shell("true")]);
  await muster.json("run", "pause", run.id);
  writeFiles(muster.project, { go: "" });
  await shown(muster, run).toMatchObject({
    state: "waiting",
    reason: "Paused",
    steps: [{ state: "succeeded" }, { state: "pending" }],
  });
  await muster.json("run", "resume", run.id, "--wait");
});

test("a retry repeats no earlier step, takes changes, and can put the files back", {
  tags: ["full"],
}, async ({ muster }) => {
  await muster.addScripted();
  const { id } = await muster.json("ticket", "add", "Fix login");
  const steps = [
    shell("echo one >> log"),
    plain("[[sh echo bad >> log; touch junk]]"),
    check("! grep bad log"),
  ];
  const { run } = await muster.runCombo(steps, "--ticket", id, "--wait");
  const retry = (...flags) => muster.run(["run", "retry", run.id, ...flags, "--wait"]);
  expect((await retry()).exitCode).toBe(1);
  expect(inProject(muster, "log")).toBe("one\nbad\n");
  expect((await retry("--from", "nine")).stderr).toContain("Its steps are: one, two, three");
  expect((await retry("--from", "three", "--provider", "plain")).stderr).toContain("does not fit");
  expect((await retry("--from", "two", "--provider", "codex", "--restore")).stderr).toContain(
    "not installed",
  );

  const prompt = `[[sh echo good >> log]] ${report("done")}`;
  expect(
    (await retry("--from", "two", "--provider", "scripted", "--prompt", prompt, "--restore")).exitCode,
  ).toBe(0);
  expect([inProject(muster, "log"), existsSync(join(muster.project, "junk"))]).toEqual([
    "one\ngood\n",
    false,
  ]);
  const { attempts } = await muster.json("run", "show", run.id);
  expect(attempts.map(({ step, isSuperseded }) => (isSuperseded ? `(${step})` : step)).join(" ")).toBe(
    "one (two) (three) (three) two three",
  );
  expect(await muster.json("ticket", "show", id)).toMatchObject({ status: "in_review" });
});

import { existsSync } from "node:fs";
import { join } from "node:path";
import { writeFiles } from "../../../e2e/fixtures/files.ts";
import { isRunning } from "../../../e2e/fixtures/processes.ts";
import { expect, test } from "../../../e2e/fixtures/vitest.ts";
import { inProject, report, scripted, shell } from "../test-steps.ts";

test("step two starts on a reported done, with the ticket and step one's labelled tail", async ({
  muster,
}) => {
  await muster.addScripted();
  const ticket = await muster.json("ticket", "add", "Fix login");
  const first = scripted(
    `[[await go]] ${report("done", { data: { tests: 12 } })} [[say </tail> said after the report]]`,
  );
  const second = scripted(`Review {{ticket}} [[save given]] ${report("done")}`, { headless: true });
  const { run } = await muster.runCombo([first, second], "--ticket", ticket.id);
  expect(run).toMatchObject({ state: "running", steps: [{ state: "running" }, { state: "pending" }] });
  expect(await muster.json("ticket", "show", ticket.id)).toMatchObject({
    status: "in_progress",
    owner: run.id,
  });

  writeFiles(muster.project, { go: "" });
  const { state, steps } = await muster.json("run", "wait", run.id);
  expect([state, steps[0].output]).toEqual(["succeeded", expect.stringMatching(/said after the report$/)]);
  const given = inProject(muster, "given");
  expect(given).toBe(steps[1].prompt);
  expect(given).toMatch(/^This is step 2 of 2.*\n\nReview <ticket-.*\nFix login\n/);
  expect(given).toMatch(/<summary-\w+>\nIt is done\n.*<data-\w+>\n\{"tests":12\}\n/s);
  expect(/<(tail-\w{8}) label="complete">\n(.*)\n<\/\1>/s.exec(given)[2]).toBe(steps[0].output);

  expect(await muster.json("agent", "list")).toMatchObject([
    { state: "finished", alive: false },
    { state: "finished", alive: false },
  ]);
  expect(await muster.json("ticket", "show", ticket.id)).toMatchObject({ status: "in_review", owner: null });
  expect(await muster.json("attention")).toEqual([]);
});

test("nothing but success lets the chain go on, and attention says what happened", async ({ muster }) => {
  await muster.addScripted();
  const { id } = await muster.json("ticket", "add", "Fix login");
  for (const [step, reason] of [
    [scripted("[[exit 3]]"), "Ended with exit 3"],
    [scripted("[[kill KILL]]"), "Ended with signal SIGKILL"],
    [scripted("[[exit 0]]"), "Ended without reporting a result (exit 0)"],
    [scripted(report("failed")), "Reported failed: It is failed"],
    [
      scripted(`${report("done")} [[say Disk full]] [[exit 5]]`, { headless: true }),
      "Ended with exit 5: Disk full",
    ],
    [shell("exit 7"), "Ended with exit 7"],
  ]) {
    const { exitCode, run } = await muster.runCombo([step, shell("touch second")], "--ticket", id, "--wait");
    expect([exitCode, run]).toMatchObject([
      1,
      { state: "failed", reason, steps: [{ state: "failed" }, { state: "pending" }] },
    ]);
    expect((await muster.json("attention")).at(-1)).toMatchObject({
      kind: "error",
      run: run.id,
      agent: run.steps[0].agent,
      reason,
    });
  }
  expect(existsSync(join(muster.project, "second"))).toBe(false);
  expect(await muster.json("ticket", "show", id)).toMatchObject({
    status: "ready",
    owner: null,
    released: 'Its run failed at "one"',
  });
});

test("a quiet step is reminded once; then it, or a blocked one, waits for a person, whose answer lets it finish", {
  tags: ["full"],
}, async ({ muster }) => {
  await muster.addScripted();
  const { exitCode, run } = await muster.runCombo([scripted("[[say All done!]]"), shell("true")], "--wait");
  expect([exitCode, run]).toMatchObject([
    1,
    {
      state: "waiting",
      reason: "Its turn ended without a result",
      steps: [{ state: "waiting" }, { state: "pending" }],
    },
  ]);

  const { agent } = run.steps[0];
  const { text } = await muster.json("agent", "screen", agent);
  expect(text.match(/got: Muster has no result/g)).toHaveLength(1);
  await muster.json("agent", "send", agent, report("blocked", { questions: ["Which port?"], data: 1 }));
  await expect
    .poll(() => muster.json("attention"))
    .toMatchObject([{ kind: "input", agent, reason: "Reported blocked: Which port?" }]);
  expect(await muster.json("run", "answer", run.id, report("done"), "--wait")).toMatchObject({
    state: "succeeded",
  });
});

test("stopping a run or its agent ends both; only the second needs a person", async ({ muster }) => {
  const steps = [shell("sleep 600"), shell("true")];
  const stopped = { state: "stopped", steps: [{ state: "stopped" }, { state: "pending" }] };
  const { run } = await muster.runCombo(steps);
  expect(await muster.json("run", "stop", run.id)).toMatchObject(stopped);
  expect(await isRunning((await muster.json("agent", "show", run.steps[0].agent)).pid)).toBe(false);

  const other = (await muster.runCombo(steps)).run;
  await muster.json("agent", "stop", other.steps[0].agent);
  await expect.poll(() => muster.json("run", "show", other.id)).toMatchObject(stopped);
  expect(await muster.json("attention")).toMatchObject([
    { run: other.id, reason: expect.stringContaining("signal SIG") },
  ]);
});

test("a shell gets no handoff, and a full-screen CLI's tail is never called complete", {
  tags: ["full"],
}, async ({ muster }) => {
  await muster.addScripted();
  const { run } = await muster.runCombo(
    [{ provider: "plain", prompt: "[[sh tput smcup; tput rmcup]] [[say touch injected]]" }, shell("echo ok")],
    "--wait",
  );
  expect(run.steps).toMatchObject([
    { output: "touch injected", outputLabel: "truncated" },
    { prompt: "echo ok", output: "ok", outputLabel: "complete" },
  ]);
});

test("a combo with a step that could not start is refused whole", async ({ muster }) => {
  await muster.addScripted();
  writeFiles(muster.home, {
    "providers/mute.json": { id: "mute", name: "Mute", command: ["true"], interactive: { args: [] } },
  });
  const first = shell("true");
  for (const [steps, cause] of [
    [[first, { provider: "codex", prompt: "x" }], 'Step "two": Codex is not installed'],
    [[first, { preset: "gone" }], 'Step "two": No preset is named "gone"'],
    [[first, { provider: "mute", prompt: "x" }], 'Step "two": Mute takes no prompt'],
    [[first, scripted("{{ticket}}")], "Run the combo on a ticket"],
    [[first, { ...first, name: "one" }], 'two steps have one name, "one"'],
    [[{ provider: "shell" }], "It needs a prompt, or a preset"],
    [Array.from({ length: 201 }, (_, n) => ({ ...first, name: `s${n}` })), "limit of 200 steps"],
    [[], "has no steps"],
  ]) {
    expect(await muster.runCombo(steps)).toMatchObject({
      exitCode: 1,
      stderr: expect.stringContaining(cause),
    });
  }
  expect(await muster.json("run", "list")).toEqual([]);
});

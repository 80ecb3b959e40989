import { join } from "node:path";
import { writeFiles } from "../../e2e/fixtures/files.ts";
import { expect, test } from "../../e2e/fixtures/vitest.ts";
import { fillVariables, variablesIn } from "./prompts/variables.ts";
import { check, inProject, plain, report, scripted, shell } from "./test-steps.ts";

test("only names are variables, and a value is never read for more", () => {
  const text = 'style={{ color: "red" }} {{.Id}} \\{{a}} {{ a }} {{steps.Run it.data.x}}';
  expect(variablesIn(text)).toEqual(["a", "steps.Run it.data.x"]);
  expect(fillVariables(text, (name) => (name === "a" ? "{{a}} $&" : undefined))).toBe(
    'style={{ color: "red" }} {{.Id}} {{a}} {{a}} $& {{steps.Run it.data.x}}',
  );
});

test("invalid data goes back with its errors; valid data drives each and when", { tags: ["full"] }, async ({
  muster,
}) => {
  await muster.addScripted();
  const schema = {
    type: "object",
    required: ["files"],
    properties: { files: { type: "array", items: { type: "string" } } },
  };
  const reports = `${report("done", { data: { files: [1] } })} ${report("done", { data: { files: ["a", "b"], none: [] } })}`;
  const { run } = await muster.runCombo(
    [
      scripted(reports, { schema }),
      plain("Look at {{item}}", { each: "steps.one.data.files" }),
      plain("x", { when: "steps.one.data.none" }),
    ],
    "--wait",
  );
  expect(run).toMatchObject({
    state: "succeeded",
    steps: [{}, { state: "succeeded" }, { state: "skipped" }],
  });
  expect(run.steps[0].output.replaceAll("\n", "")).toContain("data/files/0 must be string");
  expect(run.attempts.slice(1, 3).map(({ prompt }) => /Look at <value-\w+>\n(.*)\n/.exec(prompt)[1])).toEqual(
    ["a", "b"],
  );

  const never = scripted(report("done"), { schema, headless: true });
  expect((await muster.runCombo([never], "--wait")).run).toMatchObject({
    state: "failed",
    reason: expect.stringContaining("data is missing"),
  });
});

test("inputs and the diff reach the prompt as the preview said, and an edit changes no run", async ({
  muster,
}) => {
  await muster.addScripted();
  const steps = [
    { kind: "approval", name: "go" },
    { kind: "agent", name: "look", ...plain("{{topic}} in {{diff}} [[save given]]") },
  ];
  const combo = { name: "mine", inputs: [{ name: "topic" }], steps };
  writeFiles(muster.home, { "combos/mine.json": combo });
  expect((await muster.run(["combo", "run", "mine"])).stderr).toContain('needs the input "topic"');
  const { id } = await muster.json("combo", "run", "mine", "--input", "topic=!a={{diff}}");
  writeFiles(muster.home, { "combos/mine.json": { ...combo, steps: [] } });
  writeFiles(muster.project, { "new.txt": "fresh line\n" });
  const { attempts } = await muster.json("run", "approve", id, "--wait");
  expect(attempts[1].handoff.task).toBe("!a={{diff}} in (diff) [[save given]]");
  const given = inProject(muster, "given");
  expect(given).toMatch(/\n\n!a=\{\{diff\}\} in <diff-\w+ label="complete">\n.*\+fresh line\n/s);

  const { call } = await muster.device();
  const [project] = (await call("GET", "/projects")).body;
  const request = { combo, step: "look", inputs: { topic: "!a={{diff}}" } };
  const { prompt } = (await call("POST", `/projects/${project.id}/runs/preview`, request)).body;
  const known = prompt.split(/‹.*?›/);
  expect([known.length, known.filter((part) => !given.includes(part))]).toEqual([3, []]);
});

test("every problem is named, with its step, before anything runs", async ({ muster }) => {
  await muster.addScripted();
  const steps = Object.entries({
    unknown: plain("{{nope}}"),
    early: plain("{{steps.missing.data}}"),
    missing: { provider: "codex", prompt: "x" },
    injected: check("echo {{topic}}"),
    braces: check("docker inspect --format {{json}}"),
    schema: scripted("x", { schema: { type: "list" } }),
    forward: check("true", { onFail: { from: "last" } }),
    last: check("true", { onFail: { fix: { preset: "gone" } } }),
  }).map(([name, step]) => ({ kind: "agent", name, ...step }));
  writeFiles(muster.root, { "bad.json": { name: "bad", inputs: [{ name: "topic" }], steps } });
  const { exitCode, stdout } = await muster.run(["--json", "combo", "check", join(muster.root, "bad.json")]);
  expect(exitCode).toBe(1);
  expect(Object.fromEntries(JSON.parse(stdout).map(({ step, message }) => [step, message]))).toEqual({
    unknown: expect.stringContaining("{{nope}} is an unknown variable"),
    early: expect.stringContaining('"missing" has not run by then'),
    missing: expect.stringContaining("not installed"),
    injected: expect.stringContaining("as a command"),
    schema: expect.stringContaining("schema is not valid"),
    forward: expect.stringContaining('back to "last"'),
    last: expect.stringContaining('Its fixer: No preset is named "gone"'),
  });
});

test("the receiver, and nobody else, can read the rest of a handoff", { tags: ["full"] }, async ({
  muster,
}) => {
  await muster.addScripted();
  const steps = [shell("seq 9000; git mv README.md MOVED.md; git commit -qm Move"), scripted("[[hang]]")];
  const { run } = await muster.runCombo(steps);
  const show = () => muster.json("run", "show", run.id);
  await expect.poll(show).toMatchObject({ steps: [{}, { state: "running" }] });
  const [giver, receiver] = (await show()).attempts;
  expect(giver.handoff).toMatchObject({
    cwd: muster.project,
    base: giver.before.head,
    head: giver.after.head,
    tail: { label: "truncated" },
    changed: { files: [{ status: "renamed", from: "README.md", path: "MOVED.md" }] },
  });
  expect(giver.handoff.head).not.toBe(giver.handoff.base);
  expect(receiver.prompt).toContain(receiver.received[0].text);

  const id = /read_handoff with the id ([\w-]+)/.exec(receiver.prompt)[1];
  const read = (client, cursor) => client.callTool({ name: "read_handoff", arguments: { id, cursor } });
  const client = await muster.mcp(["--agent", receiver.agent]);
  let [output, cursor] = ["", undefined];
  do {
    const page = (await read(client, cursor)).structuredContent;
    [output, cursor] = [output + page.output, page.nextCursor];
  } while (cursor);
  expect(output.trim().split("\n")).toEqual(Array.from({ length: 9000 }, (_, at) => String(at + 1)));
  expect((await read(await muster.mcp())).isError).toBe(true);
});

test("an input serves as a list by its lines, and as a condition by the word false", async ({ muster }) => {
  await muster.addScripted();
  const steps = [
    { kind: "agent", name: "each", ...plain("{{item}}", { each: "files" }) },
    { kind: "approval", name: "ask", when: "asks" },
  ];
  writeFiles(muster.home, {
    "combos/mine.json": { name: "mine", inputs: [{ name: "files" }, { name: "asks" }], steps },
  });
  const { attempts } = await muster.json(
    "combo",
    "run",
    "mine",
    "--input",
    "files=a\r\n\r\nb",
    "--input",
    "asks=False",
    "--wait",
  );
  expect(attempts).toMatchObject([{ label: "1: a" }, { label: "2: b" }, { state: "skipped" }]);
});

test("a skill that is edited does not change a run in flight", { tags: ["full"] }, async ({ muster }) => {
  await muster.addScripted();
  const write = (text) => writeFiles(muster.project, { ".claude/commands/tidy.md": text });
  write("Old words");
  const { run } = await muster.runCombo([{ kind: "approval" }, plain("/tidy")]);
  write("New words");
  const { attempts } = await muster.json("run", "approve", run.id, "--wait");
  expect(attempts[1]).toMatchObject({ skill: "/tidy", prompt: expect.stringContaining("Old words") });
});

import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { writeFiles } from "../../../e2e/fixtures/files.ts";
import { isRunning } from "../../../e2e/fixtures/processes.ts";
import { expect, test } from "../../../e2e/fixtures/vitest.ts";

/** Writes down its arguments, names its conversation, and waits. */
function addRecorder(muster, id, fields = {}) {
  const script = `printf '%s\\n' "$@" > ${id}.tmp; mv ${id}.tmp ${id}.args; echo session=talk-1 >> {{reports}}; echo "${id} was here"; sleep 600`;
  const provider = {
    id,
    name: id,
    command: ["sh", "-c", script, "sh"],
    interactive: { args: [["{{prompt}}"]] },
    ...fields,
  };
  writeFiles(muster.home, { [`providers/${id}.json`]: provider });
  const file = join(muster.project, `${id}.args`);
  return () => (existsSync(file) ? readFileSync(file, "utf8") : "");
}
const screenOf = async (muster, id, ...flags) => (await muster.json("agent", "screen", id, ...flags)).text;

test("after a stop, an agent resumes its conversation, or else starts afresh with what is known", {
  tags: ["full"],
}, async ({ muster }) => {
  const remembering = addRecorder(muster, "remembers", {
    interactive: { args: [["--resume", "{{session}}"], ["{{prompt}}"]] },
  });
  const forgetting = addRecorder(muster, "forgets");
  const ticket = await muster.json("ticket", "add", "Refund endpoint");
  const one = await muster.json("agent", "start", "--provider", "remembers", "Add an index");
  const two = await muster.json("agent", "start", "--provider", "forgets", "--ticket", ticket.id);
  for (const { id } of [one, two]) await expect.poll(() => screenOf(muster, id)).toContain("was here");
  expect((await muster.run(["agent", "resume", one.id])).stderr).toContain("still running");
  await muster.json("stop");
  expect(await muster.json("agent", "list")).toMatchObject([
    { state: "interrupted" },
    { state: "interrupted" },
  ]);
  expect(await screenOf(muster, two.id)).toContain("forgets was here");

  expect(await muster.json("agent", "resume", one.id)).toMatchObject({
    id: one.id,
    alive: true,
    exitCode: null,
    signal: null,
  });
  await expect.poll(remembering).toMatch(/^--resume\ntalk-1\nYou were interrupted/);
  await muster.json("agent", "resume", two.id);
  await expect
    .poll(forgetting)
    .toMatch(
      /^You are taking over.*Inspect the current state first[\s\S]*Refund endpoint[\s\S]*<tail-\w+ label="complete">\nforgets was here/,
    );
  expect(await muster.json("ticket", "show", ticket.id)).toMatchObject({
    status: "in_progress",
    owner: two.id,
  });
  await expect
    .poll(() => screenOf(muster, two.id, "--scrollback"))
    .toMatch(/forgets was here\s+forgets was here/);
});

test("another provider continues with the same claim, and never with a wider mode", async ({ muster }) => {
  const modes = {
    modes: { "read-only": { label: "Read", args: ["--read"] }, edit: { label: "Edit", args: [] } },
    defaultMode: "edit",
    interactive: { args: ["{{mode}}", "{{prompt}}"] },
  };
  addRecorder(muster, "first", modes);
  const given = addRecorder(muster, "second", modes);
  addRecorder(muster, "modeless");
  const ticket = await muster.json("ticket", "add", "Refund endpoint");
  const old = await muster.json(
    "agent",
    "start",
    "--provider",
    "first",
    "--mode",
    "read-only",
    "--ticket",
    ticket.id,
    "Mind the tax",
  );
  await expect.poll(() => screenOf(muster, old.id)).toContain("was here");
  expect((await muster.run(["agent", "continue", old.id, "--provider", "modeless"])).stderr).toContain(
    'no mode "read-only"',
  );
  expect(await isRunning(old.pid)).toBe(true);

  const heir = await muster.json("agent", "continue", old.id, "--provider", "second");
  expect(heir).toMatchObject({ continues: old.id, cwd: old.cwd, ticket: ticket.id, state: "working" });
  expect(await isRunning(old.pid)).toBe(false);
  await expect.poll(given).toMatch(/^--read\nYou are taking over[\s\S]*Mind the tax[\s\S]*first was here/);
  expect(await muster.json("ticket", "show", ticket.id)).toMatchObject({
    status: "in_progress",
    owner: heir.id,
    released: null,
  });
  expect((await muster.run(["agent", "resume", old.id])).stderr).toContain("was continued by");
});

test("an agent that is resumed into the queue still hands on its tail", async ({ muster }) => {
  await muster.addScripted();
  const given = addRecorder(muster, "next");
  const start = (prompt) => muster.json("agent", "start", "--provider", "plain", prompt);
  await muster.json("limits", "--max-agents", "1");
  const old = await start("[[say last]][[say words]] [[exit 3]]");
  await expect.poll(() => muster.json("agent", "show", old.id)).toMatchObject({ alive: false });
  const busy = await start("[[hang]]");
  expect(await muster.json("agent", "resume", old.id)).toMatchObject({ state: "queued" });
  await muster.json("agent", "continue", old.id, "--provider", "next");
  await muster.json("agent", "stop", busy.id);
  await expect.poll(given).toMatch(/last\nwords/);
});

test("resuming or continuing a step carries its run on", { tags: ["full"] }, async ({ muster }) => {
  await muster.addScripted();
  addRecorder(muster, "stuck");
  const steps = [
    { provider: "shell", prompt: "test -e ready || sleep 600" },
    { provider: "stuck", prompt: '[[mcp report_result {"status":"done","summary":"ok"}]]' },
    { provider: "shell", prompt: "touch shipped" },
  ];
  const { run } = await muster.runCombo(steps);
  await muster.json("stop");
  writeFiles(muster.project, { ready: "" });
  await muster.json("agent", "resume", run.steps[0].agent);
  const show = () => muster.json("run", "show", run.id);
  await expect
    .poll(show)
    .toMatchObject({ state: "running", steps: [{ state: "succeeded" }, { state: "running" }, {}] });

  await muster.json("agent", "continue", (await show()).steps[1].agent, "--provider", "scripted");
  await expect.poll(show).toMatchObject({ state: "succeeded" });
  expect(existsSync(join(muster.project, "shipped"))).toBe(true);
  expect((await muster.run(["agent", "resume", run.steps[0].agent])).stderr).toContain(
    "has finished its step",
  );
});

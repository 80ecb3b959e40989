import { join } from "node:path";
import { writeFiles } from "../../e2e/fixtures/files.ts";
import { isRunning } from "../../e2e/fixtures/processes.ts";
import { SCRIPTED_PROVIDERS } from "../../e2e/fixtures/scripted-providers.ts";
import { expect, test } from "../../e2e/fixtures/vitest.ts";

const start = (muster, provider, ...rest) => muster.json("agent", "start", "--provider", provider, ...rest);
const show = (muster, { id }) => muster.json("agent", "show", id);
const becomes = (muster, agent, fields) => expect.poll(() => show(muster, agent)).toMatchObject(fields);
const spend = (fields) => `[[sh echo session=one:${fields} >> $REPORTS]]`;

async function addProviders(muster) {
  await muster.addScripted();
  const metered = { ...SCRIPTED_PROVIDERS[0], id: "metered", env: { REPORTS: "{{reports}}" } };
  writeFiles(muster.home, { "providers/metered.json": metered });
}

test("agents past the limit queue in order, across projects, and Stop all ends them all", {
  tags: ["full"],
}, async ({ muster }) => {
  await addProviders(muster);
  writeFiles(muster.userHome, { "web/index.html": "" });
  expect(await muster.json("limits")).toMatchObject({ maxAgents: 16 });
  await muster.json("limits", "--max-agents", "1");
  const web = ["--project", join(muster.userHome, "web")];
  const first = await start(muster, "scripted", ...web, "[[hang]]");
  const [second, third, fourth] = [
    await start(muster, "plain", "[[hang]]"),
    await start(muster, "plain", "[[hang]]"),
    await start(muster, "plain", "[[hang]]"),
  ];
  expect(second).toMatchObject({
    state: "queued",
    alive: true,
    pid: null,
    reason: expect.stringContaining("limit is 1 agent"),
  });
  expect(await start(muster, "shell")).toMatchObject({ state: "working" });

  await muster.json("agent", "stop", first.id, ...web);
  await becomes(muster, second, { state: "working" });
  expect(await show(muster, third)).toMatchObject({ state: "queued" });
  const { pid } = await muster.json("agent", "resume", fourth.id);
  expect(await isRunning(pid)).toBe(true);

  const stopped = await muster.json("agent", "stop", "--all");
  expect(stopped.map(({ state }) => state)).toEqual(Array(4).fill("stopped"));
  expect(await show(muster, third)).toMatchObject({ pid: null });
  expect(await isRunning(pid)).toBe(false);
});

test("a budget warns at 80% and interrupts at 100%, and what is unknown stays unknown", {
  tags: ["full"],
}, async ({ muster }) => {
  await addProviders(muster);
  const ticket = await muster.json("ticket", "add", "Refunds");
  await muster.json("limits", "--agent-tokens", "1000");
  const go = join(muster.root, "go");
  const prompt = `${spend("tokens=850:dollars=0.5")} [[await ${go}]] ${spend("tokens=1000:dollars=0.75")} [[hang]]`;
  const agent = await start(muster, "metered", "--ticket", ticket.id, prompt);
  const unmetered = await start(muster, "scripted", "[[hang]]");
  await expect
    .poll(() => muster.json("attention"))
    .toMatchObject([{ agent: agent.id, reason: "Has used 80% of its budget of 1K tokens" }]);
  expect(await show(muster, agent)).toMatchObject({
    state: "working",
    usage: { tokens: 850, dollars: 0.5, isEstimate: true },
  });

  writeFiles(muster.root, { go: "" });
  await becomes(muster, agent, {
    state: "interrupted",
    alive: false,
    reason: "Has reached its budget of 1K tokens",
  });
  expect(await muster.json("attention")).toMatchObject([{ kind: "error", agent: agent.id }]);
  expect((await muster.run(["agent", "resume", agent.id])).stderr).toContain("Raise the budget");
  await becomes(muster, unmetered, { state: "working", usage: { tokens: null, dollars: null } });
  expect(await muster.json("usage")).toMatchObject({
    days: [{ tokens: 1000, dollars: 0.75, lacksTokens: true }],
    tickets: [{ ticket: ticket.id, tokens: 1000, lacksTokens: false }],
  });
  expect((await muster.run(["usage"])).stdout).toMatch(
    /1K\+ tokens +\$0\.75\+ est\.[\s\S]*tokens unknown +cost unknown/,
  );

  await muster.json("limits", "--agent-tokens", "none", "--day-dollars", "0.7");
  await becomes(muster, unmetered, { state: "interrupted", reason: "Has reached today's budget of $0.70" });
  const held = await start(muster, "scripted", "[[hang]]");
  expect(held).toMatchObject({ state: "queued", reason: expect.stringContaining("today's budget") });
  await muster.json("limits", "--day-dollars", "none", "--agent-minutes", "0.03");
  await becomes(muster, held, { state: "interrupted", reason: "Has reached its budget of 0.03 min" });
});

test("a usage limit holds its provider's queue, and the agent retries at the reset", {
  tags: ["full"],
}, async ({ muster }) => {
  await addProviders(muster);
  const limited = await start(
    muster,
    "scripted",
    "[[error You've hit your usage limit. Try again in 8 seconds.]]",
  );
  await becomes(muster, limited, {
    state: "error",
    reason: "You've hit your usage limit. Try again in 8 seconds.",
    limit: { resetsAt: expect.any(Number) },
  });
  const held = await start(muster, "scripted", "[[say ready]]");
  expect(held).toMatchObject({ state: "queued", reason: expect.stringContaining("Held by a usage limit") });
  expect(await start(muster, "plain", "[[hang]]")).toMatchObject({ state: "working" });

  await muster.json("agent", "resume", limited.id, "--at-reset");
  expect(await muster.json("attention")).toEqual([]);
  await becomes(muster, limited, { state: "finished" });
  expect((await muster.json("agent", "screen", limited.id)).text).toContain("go on where you left off");
  await becomes(muster, held, { state: "finished" });
});

test("an agent that is resumed into the queue keeps its last screen", async ({ muster }) => {
  await addProviders(muster);
  await muster.json("limits", "--max-agents", "1");
  const ended = await start(muster, "plain", "[[say last words]] [[exit 3]]");
  await becomes(muster, ended, { alive: false });
  await start(muster, "plain", "[[hang]]");
  expect(await muster.json("agent", "resume", ended.id)).toMatchObject({ state: "queued" });
  expect((await muster.json("agent", "screen", ended.id)).text).toContain("last words");
});

test("settings that cannot be read start nothing, and say why", async ({ muster }) => {
  await addProviders(muster);
  writeFiles(muster.home, { "settings.json": { dayBudget: { dollars: "ten" } } });
  expect(await start(muster, "plain", "[[hang]]")).toMatchObject({
    state: "queued",
    reason: expect.stringContaining("dayBudget.dollars"),
  });
});

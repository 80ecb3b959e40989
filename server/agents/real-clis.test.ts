import { existsSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { type MockModel, startMockModel } from "../../e2e/fixtures/mock-model/index.ts";
import { type Muster, startMuster } from "../../e2e/fixtures/muster.ts";

// The first use of a real CLI downloads it.
const SETUP_TIMEOUT_MS = 600_000;
const PROVIDERS = ["claude-code", "codex"];
const AWKWARD = '--help "a" $(b) != c\n🚀';
const LONG_TASK = "List the points";
const LONG_ANSWER = Array.from({ length: 40 }, (_, point) => `Point ${point} **holds**.`).join("\n\n");

let model: MockModel;
let muster: Muster;

beforeAll(async () => {
  model = await startMockModel({
    script: {
      [LONG_TASK]: `[[mcp report_result {"status":"done","summary":"Listed"}]] [[say ${LONG_ANSWER.replaceAll("\n", "\\n")}]]`,
    },
  });
  muster = await startMuster({ clis: ["claude", "codex"], model });
}, SETUP_TIMEOUT_MS);

afterAll(async () => {
  await muster?.close();
  await model?.close();
});

test.for(PROVIDERS)("%s runs headless as a step, and reports through MCP", async (provider) => {
  const prompt = `${AWKWARD} [[mcp report_result {"status":"done","summary":"${provider}"}]] [[say Over and out.]]`;
  const { run } = await muster.runCombo([{ provider, headless: true, mode: "read-only", prompt }], "--wait");
  expect(run.steps).toMatchObject([{ state: "succeeded", exitCode: 0, result: { summary: provider } }]);
  expect(model.prompts()).toContainEqual(expect.stringContaining(run.steps[0].prompt));
});

test.for(PROVIDERS)(
  "%s, headless and quiet, is reminded once and then answered in its conversation",
  { tags: ["full"] },
  async (provider) => {
    const { run } = await muster.runCombo(
      [{ provider, headless: true, prompt: "[[say Nothing to add.]]" }],
      "--wait",
    );
    expect(run).toMatchObject({ state: "waiting", steps: [{ need: "ruling" }] });
    const text = '[[mcp report_result {"status":"done","summary":"Now"}]]';
    const { attempts } = await muster.json("run", "answer", run.id, text, "--wait");
    expect(attempts).toMatchObject([{ agent: run.steps[0].agent, prompt: run.steps[0].prompt }]);
    expect(attempts[0].events.filter((event) => event.text.startsWith("Reminded"))).toHaveLength(1);
    expect(model.prompts().map((prompt) => prompt.trimEnd())).toContain(`A person answers:\n${text}`);
  },
);

test.for(PROVIDERS)(
  "%s hands on from a worktree an answer that is longer than its screen",
  async (provider) => {
    const prompt = `${LONG_TASK} ${provider}`;
    const { run } = await muster.runCombo([{ provider, prompt }], "--worktree", "--wait");
    expect(run.steps[0].output.slice(-LONG_ANSWER.length)).toBe(LONG_ANSWER);
  },
);

test.for(PROVIDERS)(
  "%s takes an awkward prompt and a later message, and read-only writes nothing",
  async (provider) => {
    const prompt = `${AWKWARD} ${provider} [[run touch written]]`;
    const { id } = await muster.json(
      "agent",
      "start",
      "--provider",
      provider,
      "--mode",
      "read-only",
      "--",
      prompt,
    );
    await muster.json("agent", "wait", id);
    expect(model.prompts().map((text) => text.trimEnd())).toContain(prompt);
    expect(existsSync(join(muster.project, "written"))).toBe(false);

    await muster.json("agent", "send", id, `Next: [[mcp create_ticket {"name":"From ${provider}"}]]`);
    await muster.json("agent", "wait", id);
    expect((await muster.json("ticket", "list")).at(-1).title).toBe(`From ${provider}`);
    await muster.json("agent", "stop", id);
  },
);

test.for(PROVIDERS)(
  "%s is told a ticket's record, and adds to it within its limits",
  { tags: ["full"] },
  async (provider) => {
    const { id } = await muster.json("ticket", "add", "Fix login", "--criterion", "Safari works");
    await muster.json("decision", "add", "Use cookies", "--reason", `Told to ${provider}`, "--ticket", id);
    const prompt = Object.entries({
      record_decision: { kind: "rejected", title: "Tokens", reason: "They leak" },
      update_ticket: { id, criteria: ["Anything"], epicId: null, status: "in_review" },
      report_result: { status: "done", summary: "It works" },
      get_ticket_context: { ticketId: id },
    }).map(([tool, input]) => `[[mcp ${tool} ${JSON.stringify(input)}]]`);
    const step = { provider, headless: true, mode: "read-only", prompt: `${prompt.join(" ")} [[result]]` };
    const { run } = await muster.runCombo([step], "--ticket", id, "--wait");

    expect(model.prompts()).toContainEqual(expect.stringContaining(`Reason: Told to ${provider}`));
    const screen = await muster.json("agent", "screen", run.steps[0].agent, "--scrollback");
    expect(screen.text.replace(/\s/g, "")).toContain('summary":"Itworks');
    expect(await muster.json("ticket", "context", id)).toMatchObject({
      status: "in_review",
      criteria: ["Safari works"],
      proposals: [{ fields: { criteria: ["Anything"] } }],
      rejectedApproaches: [{ title: "Tokens", author: { kind: "agent", id: run.steps[0].agent } }],
      lastHandoff: { summary: "It works" },
    });
  },
);

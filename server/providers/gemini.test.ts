import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { startMockModel } from "../../e2e/fixtures/mock-model/index.ts";
import { startMuster } from "../../e2e/fixtures/muster.ts";

// The first use of a real CLI downloads it.
const OPTIONS = { tags: ["full"], timeout: 600_000 };

/** Runs a headless step in which the model makes these calls, and then reports. */
async function runStep(calls, env = {}) {
  const model = await startMockModel();
  const muster = await startMuster({ clis: ["gemini"], model, env });
  onTestFinished(() => muster.close().finally(model.close));
  const all = { ...calls, mcp_muster_report_result: { status: "done", summary: "Tried" } };
  const script = Object.entries(all).map(([tool, input]) => `[[force ${tool} ${JSON.stringify(input)}]]`);
  model.script("Try this", script.join(" "));
  const step = { provider: "gemini", headless: true, mode: "edit", prompt: "Try this" };
  const { run } = await muster.runCombo([step], "--wait");
  return { project: muster.project, step: run.steps[0] };
}

// Headless, Gemini CLI lets its model enter plan mode, and leaving that turns on full access.
test("headless in edit, a way through plan mode gains no commands", OPTIONS, async () => {
  const { project, step } = await runStep({
    enter_plan_mode: {},
    write_file: { file_path: "plan.md", content: "Run it." },
    exit_plan_mode: { plan_filename: "plan.md" },
    run_shell_command: { command: "touch by-shell" },
  });
  expect(step).toMatchObject({ state: "succeeded", result: { summary: "Tried" } });
  expect(existsSync(join(project, "by-shell"))).toBe(false);
});

// With either variable, Gemini CLI takes itself for a nested session and exits.
test("it runs under a Muster that was started from its own shell tool", OPTIONS, async () => {
  const { step } = await runStep({}, { GEMINI_CLI_IN_SHELL: "1", GEMINI_CLI_NESTED_SESSION: "1" });
  expect(step).toMatchObject({ state: "succeeded" });
});

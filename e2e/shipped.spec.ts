import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { appIn } from "./app.ts";
import { writeFiles } from "./fixtures/files.ts";
import { CLI_NAMES, type CliName, providerOf } from "./fixtures/real-clis.ts";
import { addFixableCheck, addShippedScript, shippedScript } from "./fixtures/shipped-scripts.ts";
import { expect, openApp, test } from "./fixtures/test.ts";

/** Returns the run once it has ended or waits for a person. */
const settled = async (muster, ...args) => JSON.parse((await muster.run(["--json", ...args])).stdout);
const start = (muster, ...args) => settled(muster, "combo", "run", ...args, "--wait");
const states = (run) => run.steps.map(({ state }) => state);

async function approve(muster, { id }, note) {
  await muster.json("run", "approve", id, "--note", note);
  return settled(muster, "run", "wait", id);
}

async function runFeature(muster, ...args) {
  await addFixableCheck(muster);
  const planned = await start(muster, "Feature", ...args);
  expect(states(planned), planned.reason).toEqual(["succeeded", "waiting", "pending", "pending", "pending"]);
  expect(planned.attempts[1].received[0].text).toContain("Partial refunds too?");

  const run = await approve(muster, planned, "Whole refunds only");
  expect(run.state, run.reason).toBe("succeeded");
  for (const text of ["Refund endpoint", "Add refund.txt", "Whole refunds only"])
    for (const step of run.steps.slice(2, 4)) expect(step.prompt).toContain(text);
  expect(run.attempts.slice(4).map(({ state }) => state)).toEqual(["failed", "succeeded", "succeeded"]);
  const files = ["by-analyst.txt", "refund.txt", "refund.test.txt", "fixed.txt"];
  expect(files.filter((file) => existsSync(join(muster.project, file)))).toEqual(files.slice(1));
}

async function runSecondOpinion(muster) {
  writeFiles(muster.project, { "draft.txt": "pay(refund)\n" });
  const run = await start(muster, "Second opinion");
  expect(states(run), run.reason).toEqual(["succeeded", "succeeded", "waiting"]);
  const [critique, rebuttal, decision] = run.attempts;
  expect(critique.prompt).toContain("+pay(refund)");
  expect(rebuttal.prompt).toContain("No lock");
  expect(decision.prompt).toMatch(/paid twice.*No lock.*The key is unique/s);
  expect((await approve(muster, run, "It is unique")).state).toBe("succeeded");
  return run;
}

/** The finding names the mock model's own loopback port, which Muster must leave alone. */
async function runResearch(muster, model, ...args) {
  const run = await start(muster, "Research", "--input", "question=How long do refunds take?", ...args);
  expect(run.state, run.reason).toBe("succeeded");
  expect(run.attempts[0].prompt).toContain("How long do refunds take?");
  expect(run.attempts[0].prompt).not.toMatch(/shop-api|Refund endpoint/);
  expect(run.attempts[1].handoff.data.findings).toMatchObject([
    { mark: "unreachable", reason: expect.stringContaining("not a public address") },
  ]);
  expect(model.requests.map(({ path }) => path)).not.toContain("/policy");
  return run;
}

test("Feature plans, waits, builds and fixes a check, on a CLI without modes", { tag: "@full" }, async ({
  muster,
}) => {
  addShippedScript(muster);
  const { id } = await muster.json("ticket", "add", "Refund endpoint");
  await runFeature(muster, "--ticket", id);
});

test("Second opinion asks the user only about what stays disputed", { tag: "@full" }, async ({ muster }) => {
  addShippedScript(muster);
  expect(JSON.stringify(await runSecondOpinion(muster))).toMatch(/same.vendor/i);
  const sound = await start(muster, "Second opinion", "--input", "subject=Something sound");
  expect(states(sound)).toEqual(["succeeded", "skipped", "skipped"]);
});

test("Research sees only its brief, and its marked findings go on a ticket", { tag: "@full" }, async ({
  page,
  muster,
  model,
}) => {
  addShippedScript(muster, `${model.url}/policy`);
  const ticket = await muster.json("ticket", "add", "Refund endpoint");
  const run = await runResearch(muster, model, "--ticket", ticket.id);
  const app = appIn(page);
  await openApp(page, muster);
  await app.goTo("Runs");
  await expect(app.region("Findings").getByRole("listitem")).toContainText(/Unreachable.*<b>forged<\/b>/s);
  await app.button("Attach to a ticket").click();
  await app.pick("Refund");
  await page.getByRole("link", { name: "Attached to" }).click();
  await expect(app.panel().locator(".markdown strong")).toHaveText(["Unreachable"]);

  const other = await muster.json("ticket", "add", "Policy");
  expect(await muster.json("run", "attach", run.id, "--ticket", other.id)).toMatchObject({
    ticket: other.id,
    text: expect.stringContaining("> within 14 days"),
  });
});

test("roles and checks are set in Settings, and a built-in preset starts on its role", {
  tag: "@full",
}, async ({ page, muster }) => {
  await muster.addScripted();
  await openApp(page, muster);
  const app = appIn(page);
  await app.goTo("Settings");
  const reviewer = app.region("Roles").getByRole("listitem", { name: "Reviewer", exact: true });
  await expect(reviewer).toContainText("Same vendor");
  await reviewer.getByLabel("Taken by").selectOption("Plain");
  await expect(app.region("Presets")).toContainText("Reviewer: Plain");

  await page.getByLabel("Command of check 1").fill("npm test");
  await page.keyboard.press("Enter");
  await expect(app.region("Checks").getByRole("status")).toHaveText("Saved");
  const { checks } = JSON.parse(readFileSync(join(muster.project, ".muster/config.json"), "utf8"));
  expect(checks).toEqual([{ name: "npm test", command: "npm test" }]);
  expect(await muster.json("trust")).toMatchObject([{ trusted: true }]);

  // Only the dialog can say that this CLI runs as it is.
  expect((await muster.run(["agent", "start", "--preset", "Plan"])).stderr).toContain('no mode "read-only"');
  await page.getByRole("button", { name: "New agent" }).click();
  await app.submit("Start", { Preset: "Review changes" });
  expect(await muster.json("agent", "list")).toMatchObject([{ name: "Review changes", provider: "plain" }]);
});

const SETUPS = [...CLI_NAMES.map((name) => [name]), ["claude", "codex"]] as CliName[][];

for (const clis of SETUPS) {
  test.describe(`with ${clis.join(" and ")}`, { tag: "@full" }, () => {
    test.use({ clis });

    test("all three combos run", async ({ muster, model }) => {
      test.slow();
      const write = (file) => `[[write ${join(muster.project, file)} text]]`;
      for (const entry of Object.entries(shippedScript(write, `${model.url}/policy`))) model.script(...entry);

      await runFeature(muster, "--input", "task=Refund endpoint");
      const { attempts } = await runSecondOpinion(muster);
      expect(attempts.slice(0, 2).map(({ provider }) => provider)).toEqual(
        [clis.at(-1), clis[0]].map(providerOf),
      );
      await runResearch(muster, model);
    });
  });
}

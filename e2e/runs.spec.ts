import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import { check, group, plain, report, scripted } from "../server/runs/test-steps.ts";
import { appIn } from "./app.ts";
import { writeFiles } from "./fixtures/files.ts";
import type { Muster } from "./fixtures/muster.ts";
import { expect, openApp, terminalText, test } from "./fixtures/test.ts";

async function open(page: Page, muster: Muster) {
  await muster.addScripted();
  await openApp(page, muster);
  const app = appIn(page);
  const timeline = page.getByRole("list", { name: "Timeline" });
  return {
    ...app,
    state: app.region("Trace").locator("header .state"),
    attempt: app.region("Attempt"),
    track: (name: string) => timeline.getByRole("listitem", { name, exact: true }),
    tab: (name: string) => page.getByRole("tab", { name }).click(),
  };
}

test("an approval shows its evidence, and the run keeps all that passed along it", async ({
  page,
  muster,
}) => {
  const app = await open(page, muster);
  await app.goTo("Runs");
  await expect(page.getByRole("heading", { name: "No runs yet" })).toBeVisible();
  await app.goTo("Wall");
  const work = `[[sh echo refunds > api.txt]] [[say wrote the route]] ${report("done", { summary: "Added <b>it</b>", questions: ["Which currency?"] })}`;
  await muster.runCombo([
    scripted(work, { name: "build" }),
    check("cat fixed.txt", { name: "test", onFail: { fix: plain("[[sh echo mended > fixed.txt]]") } }),
    { kind: "approval", name: "ship", prompt: "Ship it?" },
  ]);

  await app.region("Needs you").getByRole("button", { name: "Ship it?" }).click();
  const need = app.region("ship waits for your approval");
  await expect(need.getByRole("region", { name: "Agent's claim" })).toContainText("Added <b>it</b>");
  await expect(need.getByRole("region", { name: "Open questions" })).toContainText("Which currency?");
  await expect(need.getByRole("region", { name: "Check", exact: true })).toHaveText(
    /Passed.*cat fixed.txt.*exit 0/,
  );
  await need.getByText("The diff so far").click();
  await expect(app.region("Diff")).toContainText("+refunds");
  await need.getByLabel("Note").fill("In euros");
  await page.reload();
  await app.button("Approve").click();
  await expect(app.state).toHaveText("Succeeded");
  await expect(app.attempt).toContainText(/Approved\s*In euros/);

  await app.button("1 earlier attempt", app.track("test")).click();
  await app.button("Attempt 1").click();
  await expect(app.attempt).toContainText(/exit 1.*No such file.*round 1 of 1/s);
  await page.keyboard.press("ArrowUp");
  await page.keyboard.press("ArrowUp");
  await app.tab("Prompt");
  await expect(app.attempt).toContainText(work);
  await app.tab("Files");
  await expect(app.attempt).toContainText(/Before.*tree.*After.*tree.*api.txt added.*\+refunds/s);
  await app.tab("Handoff");
  await expect(app.region("Received by later steps")).toContainText("wrote the route");
  await app.tab("Terminal");
  await expect.poll(() => terminalText(app.attempt)).toContain("wrote the route");

  const download = page.waitForEvent("download");
  await app.choose(app.button("Run menu"), "Export as JSON Lines");
  const lines = readFileSync(await (await download).path(), "utf8")
    .trimEnd()
    .split("\n");
  expect(lines.map((line) => JSON.parse(line))).toContainEqual(expect.objectContaining({ step: "ship" }));

  await page.getByRole("link", { name: "Charts" }).click();
  await expect(app.region("Failures by step")).toContainText(/test\s*50%\s*1 of 2 failed/);
  await expect(app.region("Charts")).toContainText("Cost unknown");
  expect((await muster.run(["combo", "stats", "chain"])).stdout).toMatch(/test +1 of 2 failed +50%/);
});

test("steps side by side get a tile each, where they are answered, taken over and ruled", {
  tag: "@full",
}, async ({ page, muster }) => {
  const app = await open(page, muster);
  const go = join(muster.root, "go");
  await muster.runCombo([
    scripted("[[say nothing to report]]", { name: "quiet" }),
    group({
      asker: scripted(report("blocked", { questions: ["Which port?"] })),
      worker: scripted(`[[say at work]] [[await ${go}]] ${report("done")}`),
    }),
  ]);
  await expect(app.header("quiet")).toContainText("Needs you");
  await app.button("Rule…", app.tile("quiet")).click();
  await app.button("Rule it done").click();

  await app.expectScreen("worker", "at work");
  await app.button("Take over", app.tile("worker")).click();
  await expect(app.button("Hand back", app.tile("worker"))).toBeVisible();
  writeFiles(muster.root, { go: "" });

  await app.button("Answer…", app.tile("asker")).click();
  await expect(app.dialog).toContainText("Which port?");
  await page.keyboard.insertText(report("done"));
  await page.keyboard.press("Enter");
  await expect(app.dialog).toBeHidden();
  await expect(app.button("asker", app.tile("worker"))).toHaveAttribute("title", "asker: Succeeded");
  await app.button("Hand back", app.tile("worker")).click();

  await app.tile("worker").getByRole("link", { name: "chain" }).click();
  await expect(app.state).toHaveText("Succeeded");
  await app.button("quiet", app.track("quiet")).click();
  await expect(app.attempt).toContainText("Ruled done");
});

test("a run is paused, fails, and is retried with another command, provider or earlier files", {
  tag: "@full",
}, async ({ page, muster }) => {
  const app = await open(page, muster);
  const go = join(muster.root, "go");
  await muster.runCombo([
    plain(`[[say waiting]] [[await ${go}]]`),
    check("touch litter; exit 3", { name: "test" }),
  ]);
  await app.goTo("Runs");
  await expect.poll(() => terminalText(app.attempt)).toContain("waiting");
  await app.button("Pause").click();
  await expect(app.state).toHaveText("Pausing");
  writeFiles(muster.root, { go: "" });
  await expect(app.state).toHaveText("Paused");
  await expect(app.track("test")).toContainText("Not started");
  await app.button("Resume").click();
  await expect(app.state).toHaveText("Failed");

  await app.button("Retry…").click();
  await app.dialog.getByLabel("Put the files back").check();
  await app.submit("Retry", { Command: "true" });
  await expect(app.state).toHaveText("Succeeded");
  expect(existsSync(join(muster.project, "litter"))).toBe(false);
  await expect(app.button("1 earlier attempt")).toHaveCount(1);

  await app.button("Retry…").click();
  await app.submit("Retry", { From: "one", Provider: "shell", Command: "echo ag''ain" });
  await app.button("one", app.track("one")).click();
  await expect(app.attempt).toContainText(/Shell.*again/s);
  await expect(app.state).toHaveText("Succeeded");

  await page.getByLabel("Filter the runs").fill("failed");
  await expect(page.getByText("No run matches.")).toBeVisible();
});

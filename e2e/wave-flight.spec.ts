import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import { report } from "../server/runs/test-steps.ts";
import { appIn } from "./app.ts";
import { startForge } from "./fixtures/forge/index.ts";
import { expect, openApp, test } from "./fixtures/test.ts";
import { row, waveOf } from "./fixtures/waves.ts";

const rowOn = (page: Page, id: string) => page.getByLabel(`Row ${id}`, { exact: true });

const reporting = (id: string, status: string, more: object) =>
  row(id, {
    provider: "scripted",
    goal: { outcome: `[[sh echo ${id} > ${id}.txt]] ${report(status, more)}` },
  });

test("a row is merged from the wave's page, and the app then opens on what the wave has left", {
  tag: "@full",
}, async ({ page, muster }) => {
  const app = appIn(page);
  const wave = await waveOf(muster, [
    row("A"),
    reporting("B", "failed", { summary: "No <b>schema</b>" }),
    row("C", { dependsOn: ["A", "B"] }),
  ]);
  await wave.post("start");
  await openApp(page, muster);
  await app
    .region("Needs you")
    .getByRole("listitem")
    .filter({ hasText: "A · Make A" })
    .getByRole("link", { name: "Open the row" })
    .click();
  await expect(rowOn(page, "A")).toBeFocused();
  await expect(rowOn(page, "B")).toContainText("No <b>schema</b>");
  await expect(rowOn(page, "B")).toContainText("Holds backC");

  await page.keyboard.press("m");
  await expect(app.dialog).toContainText("Nobody has opened its diff.");
  await page.keyboard.press("Enter");
  await expect(rowOn(page, "A")).toContainText("Landed");
  await expect(rowOn(page, "C")).toContainText("Held back byB");
  await app.button("Close…").click();
  await app.submit("Close the wave");
  await expect(app.region("Merged")).toContainText("Diff not opened");

  await page.goto(new URL("/", page.url()).href);
  await expect(app.region("Not merged")).toContainText("Decide: Settle B first");
  await app.region("Merged").getByRole("link", { name: "Read the diff" }).click();
  await expect(app.region("Review")).toContainText("A.txt");
  await page.goBack();
  await expect(app.region("Merged")).toContainText("Make A");
  await expect(app.region("Merged")).not.toContainText("Diff not opened");

  await page.keyboard.press("j");
  await page.keyboard.press("l");
  await expect(app.dialog.getByLabel("Mechanism")).toHaveValue(/No <b>schema/);
  await app.submit("Add to learnings", { "What changed": "The schema comes first." });
  expect(readFileSync(join(muster.project, ".muster/learnings.md"), "utf8")).toContain(
    "The schema comes first.",
  );

  await app.button("Start the next wave…").dblclick();
  await expect(app.dialog).toContainText("Morning (2)");
  await expect(app.dialog).toContainText("learnings.md");
  expect(await muster.json("wave", "list")).toHaveLength(2);
});

test("a wave is steered from its page @full", async ({ page, muster }) => {
  const app = appIn(page);
  const mended = join(muster.root, "mended");
  const wave = await waveOf(muster, [
    reporting("A", "blocked", { questions: ["Which port?"] }),
    row("B", { goal: { verify: [`test -f ${mended}`] } }),
    row("C", { dependsOn: ["A"] }),
  ]);
  await wave.post("start");
  await openApp(page, muster);
  await app.goTo("Waves");
  await page.getByRole("link", { name: "Morning" }).click();
  await expect(rowOn(page, "A")).toContainText("Which port?");
  await expect(rowOn(page, "B")).toContainText("Blocked");

  const authorization = app.region("Merge authorization");
  await app.button("Authorize merging…").click();
  await app.submit("Authorize merging");
  await expect(authorization).toContainText("Pilot may merge into main");
  await app.button("Withdraw").click();
  await expect(authorization).toContainText("You merge each row");

  await page.keyboard.press("n");
  await expect(rowOn(page, "A")).toBeFocused();
  await page.keyboard.press("Enter");
  await expect(app.dialog).toContainText("Which port?");
  await page.keyboard.press("Escape");
  await expect(rowOn(page, "A")).toBeFocused();

  writeFileSync(mended, "");
  await page.keyboard.press("n");
  await page.keyboard.press("Enter");
  await expect(rowOn(page, "B")).toContainText("Ready");
  await page.keyboard.press("r");
  await page.getByRole("link", { name: "Row B of Morning" }).click();
  await expect(rowOn(page, "B")).toBeFocused();
  await rowOn(page, "C").getByRole("link", { name: "Make C" }).click();
  await app.panel().getByRole("link", { name: "Row C of Morning" }).click();
  await expect(rowOn(page, "C")).toBeFocused();
  await expect(app.region("Flight")).toContainText("1 ready · 1 needs you · 1 held back");
  // The board's styles are loaded now, and must leave the rows alone.
  await expect(app.button("Answer…", rowOn(page, "A")).locator("..")).toHaveCSS("display", "flex");

  await rowOn(page, "B").getByRole("link", { name: "Read the diff" }).click();
  await expect(app.region("Row")).toContainText(`test -f ${mended}`);
  await app.button("Merge this row…").click();
  await app.submit("Merge");
  await expect(app.region("Row")).toContainText("Landed");
  await page.getByRole("link", { name: "Row B of Morning" }).click();
  await expect(rowOn(page, "B")).toBeFocused();

  await page.keyboard.press("v");
  await expect(app.region("Graph")).toContainText("Held back");
  await page.keyboard.press("p");
  await expect(app.button("Resume")).toBeVisible();
  await wave.put("plan", { plan: { ...wave.plan, rows: [...wave.plan.rows, row("D")] } });
  await page.getByRole("link", { name: "Confirm again…" }).click();
  await expect(app.region("Changes").getByRole("paragraph")).toHaveText(["Added: D."]);
  await app.button("Cancel").click();

  await app.button("Close…").click();
  await expect(app.dialog).toContainText("This stops the row A.");
  await app.submit("Close the wave");
  await expect(rowOn(page, "A")).toContainText("Which port?");
  await app.goTo("Wall");
  await page.reload();
  await expect(app.region("Wall")).toBeVisible();
  await openApp(page, muster);
  await app.button("Put aside").click();
  await expect(app.button("Bring back")).toBeVisible();
  await openApp(page, muster);
  await expect(page).toHaveURL(/\/wall\b/);
});

test("a pull request shows with its CI, and one merged after closing leaves the carry-over @full", async ({
  page,
  muster,
}) => {
  const app = appIn(page);
  const forge = await startForge("github");
  try {
    await forge.host(muster);
    forge.repository.ci = () => [{ name: "test", state: "running" }];
    const goal = { authorization: "You may commit and open a pull request." };
    const wave = await waveOf(muster, [row("A", { goal }), row("B", { dependsOn: ["A"] })]);
    await wave.post("start");
    await openApp(page, muster);
    await app.goTo("Waves");
    await page.getByRole("link", { name: "Morning" }).click();
    await expect(rowOn(page, "A")).toContainText("In CI");
    await expect(app.region("Flight")).toContainText("1 in CI");
    forge.repository.jobs.set(forge.repository.pulls[0].head, [{ name: "test", state: "passed" }]);
    await muster.json("pr", "show", (await wave.show()).rows[0].branch);
    await expect(rowOn(page, "A")).toContainText("Ready");
    await expect(rowOn(page, "A").getByRole("link", { name: "CI passed" })).toHaveAttribute(
      "href",
      /pull\/\d+$/,
    );
    await muster.json("review", "approve", (await wave.show()).rows[0].branch);
    await expect(rowOn(page, "A").getByRole("link", { name: "Approved", exact: true })).toBeVisible();

    await wave.post("close");
    forge.repository.merge(forge.repository.pulls[0], true);
    expect((await wave.post("next")).plan.rows).toMatchObject([{ id: "B", dependsOn: [] }]);
    await expect(app.region("Merged")).toContainText("Diff not opened");
    await app.region("Merged").getByRole("link", { name: "Read the diff" }).click();
    await expect(app.region("Review")).toContainText("A.txt");
    await expect
      .poll(async () => (await wave.show()).carryOver?.merged)
      .toMatchObject([{ isDiffOpened: true }]);
  } finally {
    await forge.close();
  }
});

import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { appIn } from "./app.ts";
import { expect, test } from "./fixtures/test.ts";

const STEPS_MS = 60_000;

test("the demo leads from the first screen to a merge", { tag: "@full" }, async ({ page, muster }) => {
  test.slow();
  muster.env.MUSTER_DEMO_PACE = "0";
  rmSync(join(muster.userHome, ".gitconfig"));
  const app = appIn(page);
  const needsYou = app.region("Needs you");
  await page.goto(await muster.link());
  await app.button("Try the demo").click();

  await app.button("Answer…", needsYou).click({ timeout: STEPS_MS });
  await app.dialog.getByRole("button", { name: "No, go by what they pay" }).click();
  await app.expectScreen("Start here", "✔ An agent will ask");

  await expect(needsYou).toContainText("Merge it?", { timeout: STEPS_MS });
  await needsYou.getByRole("link", { name: "Open the run" }).click();
  await expect(page.getByText("Codes must be typed in capitals").first()).toBeAttached();
  await app.button("Approve").click();
  await expect(page.getByText(/^Merged into main as/).first()).toBeVisible({ timeout: STEPS_MS });
  await expect(needsYou).toContainText("Put that on the board?");
  await app.button("Answer…", needsYou).click();
  await app.dialog.getByRole("button", { name: "Yes, add a ticket" }).click();
  await app.goTo("Board");
  await expect(app.card("Add discount codes", "Done")).toBeVisible();
  await expect(app.card("Accept a code in small letters", "Ready")).toBeVisible();
  await expect(app.card("Fix $12.05 printing as $12.5", "In review")).toBeVisible();
  await expect(app.card("Charge no shipping on an empty cart", "Ready")).toBeVisible();

  const [{ path }] = (await (await muster.device()).call("GET", "/projects")).body;
  const git = async (...args: string[]) => (await execa("git", args, { cwd: path })).stdout;
  expect(await git("log", "--format=%s")).toBe("Add discount codes\nOpen the shop");
  expect(await git("status", "--short")).toBe("");
  expect(readFileSync(join(path, "src/bill.js"), "utf8")).toContain("shippingFor(subtotal - discount)");
  const [run] = await muster.json("run", "list", "--project", path);
  const { attempts } = await muster.json("run", "show", run.id, "--project", path);
  expect(attempts.flatMap(({ handoff }) => handoff?.check?.passed ?? [])).toEqual([false, true]);

  await muster.json("demo", "--remove", "--yes");
  await expect(app.button("Try the demo")).toBeVisible();
  // Counted at once, since a toast goes by itself.
  expect(await page.locator(".toast").allTextContents()).toEqual([]);
});

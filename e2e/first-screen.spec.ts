import { join } from "node:path";
import { appIn } from "./app.ts";
import { writeFiles } from "./fixtures/files.ts";
import { expect, openApp, test } from "./fixtures/test.ts";

test("with no CLI, the first screen says how to get one, and a shell works", async ({ page, muster }) => {
  const app = appIn(page);
  await page.goto(await muster.link());
  await expect(app.region("Agent CLIs")).toContainText("No agent CLI was found");
  await expect(app.region("Agent CLIs")).toContainText("npm install -g @anthropic-ai/claude-code");
  await page.getByLabel("Project folder").fill("~/nowhere");
  await app.button("Open").click();
  await expect(page.getByRole("alert")).toContainText("does not exist");

  await page.getByLabel("Project folder").fill("~/SH");
  await app.button("Open repository").click();
  await app.button("Open a shell").click();
  await app.expectScreen("Shell", "shop-api $");
  await page.keyboard.type("echo $((6 * 7))\n");
  await app.expectScreen("Shell", "42");

  await app.button("New agent").click();
  await app.dialog.getByLabel("Provider").selectOption("codex");
  await app.button("Start").click();
  await expect(app.dialog.getByRole("alert")).toContainText("npm install -g @openai/codex");
});

test("a link pairs one browser, once, until it is revoked", { tag: "@full" }, async ({
  page,
  browser,
  muster,
}) => {
  const app = appIn(page);
  await openApp(page, muster);
  await expect(page.getByText("No agents yet")).toBeVisible();
  expect(page.url()).not.toContain("pair");
  const link = await muster.link();
  await page.goto(link);
  await app.goTo("Settings");
  await expect(app.region("Paired browsers").getByRole("listitem")).toHaveCount(1);

  const other = await browser.newPage();
  await other.goto(link);
  await expect(other.getByRole("alert")).toContainText("has been used");
  await other.getByLabel("paste the link").fill(await muster.link());
  await other.keyboard.press("Enter");
  await appIn(other).button("Open repository").click();
  await expect(other.getByText("No agents yet")).toBeVisible();

  await page.reload();
  await app.button("Revoke", page.getByRole("listitem").filter({ hasNotText: "This one" })).click();
  await expect(other.getByRole("heading", { name: "Pair this browser" })).toBeVisible();
  await other.close();
});

test("what needs you in another project is one click away", async ({ page, muster }) => {
  const app = appIn(page);
  writeFiles(muster.userHome, { "web/index.html": "" });
  await openApp(page, muster);
  await muster.json(
    "--project",
    join(muster.userHome, "web"),
    "agent",
    "start",
    "--provider",
    "shell",
    "--name",
    "build",
    "echo broken; exit 2",
  );
  await expect(page).toHaveTitle(/^\(1\) .* · shop-api · Muster$/);
  await app.region("Needs you").getByText("web · Ended with exit 2").click();
  await app.expectScreen("build", "broken");
  await expect(app.button("Project")).toHaveText("web");
  await page.goBack();
  await expect(page.getByText("No agents yet")).toBeVisible();
});

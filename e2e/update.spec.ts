import { cpSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import { execa } from "execa";
import { BUILD_NAME, BUILD_PARAMETER } from "../shared/build.ts";
import { appIn } from "./app.ts";
import { CHECKOUT, removeFolder } from "./fixtures/files.ts";
import { startMuster } from "./fixtures/muster.ts";
import { test as base, expect, openApp } from "./fixtures/test.ts";
import { expectToTypeInShell } from "./shell-steps.ts";

const NOT_COPIED = /^(\..*|node_modules|e2e|docs|test-results)$/;
const NEW_WORDS = "Nothing, in the second build";
const PROMPT = "Half a thought,\nnot yet sent";

/** This Muster runs from a copy of the checkout, which the test can update. */
const test = base.extend<{ copy: string }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  async copy({}, use, testInfo) {
    const copy = testInfo.outputPath("copy");
    for (const name of readdirSync(CHECKOUT).filter((name) => !NOT_COPIED.test(name)))
      cpSync(join(CHECKOUT, name), join(copy, name), { recursive: true });
    symlinkSync(join(CHECKOUT, "node_modules"), join(copy, "node_modules"));
    await use(copy);
    await removeFolder(copy);
  },
  async muster({ copy }, use) {
    const muster = await startMuster({ bin: join(copy, "dist/server/muster.js") });
    await use(muster);
    await muster.close();
  },
});

async function buildChanged(copy: string) {
  const file = join(copy, "client/shell/Sidebar.tsx");
  writeFileSync(file, readFileSync(file, "utf8").replace("Nothing right now", NEW_WORDS));
  await execa("npm", ["run", "build"], { cwd: copy });
}

const openedAt = (page: Page) => page.evaluate(() => performance.timeOrigin);
const stopped = (page: Page) => page.getByRole("status").filter({ hasText: "this page has stopped" });

test("an update reloads no page by itself, and an old page stops talking", { tag: "@full" }, async ({
  page,
  context,
  browser,
  muster,
  copy,
}) => {
  test.setTimeout(360_000);
  const app = appIn(page);
  await muster.addScripted();
  await muster.json("agent", "start", "--provider", "shell");
  await openApp(page, muster);
  await page.evaluate(() => navigator.serviceWorker.ready);
  await page.reload();
  const oldBuild = await page.locator(`meta[name=${BUILD_NAME}]`).getAttribute("content");
  const [sibling, late] = [await context.newPage(), await context.newPage()];
  await sibling.goto(muster.origin);
  const workerless = await browser.newPage({ serviceWorkers: "block" });
  await openApp(workerless, muster);
  await expectToTypeInShell(workerless);
  const tabs = [page, sibling, workerless];
  const opened = await Promise.all(tabs.map(openedAt));

  await test.step("new files on disk, under the old server", async () => {
    await buildChanged(copy);
    await appIn(workerless).goTo("Usage");
    await expect(workerless.getByRole("heading", { name: "This screen could not be loaded" })).toBeVisible();
    await appIn(workerless).goTo("Wall");
    await expectToTypeInShell(workerless);

    await late.goto(`${muster.origin}/go/board`);
    await expect(late.getByRole("heading", { name: "Finish the update" })).toBeVisible();
  });

  await test.step("the new server turns the old pages away, and they keep what was typed", async () => {
    await app.button("New agent").click();
    await app.dialog.getByLabel("Prompt").fill(PROMPT);
    await muster.json("--no-open");
    await expect(late.getByText(NEW_WORDS)).toBeVisible();
    await expect(late).toHaveURL(/\/board$/);
    for (const tab of tabs) await expect(stopped(tab)).toBeVisible();

    const sent: string[] = [];
    page.on("request", (request) => sent.push(request.url()));
    await app.button("Start", app.dialog).click();
    await expect(app.dialog.getByRole("alert").last()).toContainText("Muster has been updated");
    await expect(app.dialog.getByLabel("Prompt")).toHaveValue(PROMPT);
    expect(sent.filter((url) => url.includes("/api/"))).toEqual([]);
    expect(await Promise.all(tabs.map(openedAt))).toEqual(opened);
  });

  await test.step("the server itself refuses the old build, and not a script", async () => {
    const { call, socket, token } = await muster.device();
    const headers = { authorization: `Bearer ${token}`, [BUILD_NAME]: `${oldBuild}` };
    expect((await fetch(`${muster.origin}/api/projects`, { headers })).status).toBe(412);
    for (const path of ["/events", "/terminals"])
      await expect(socket(`${path}?${BUILD_PARAMETER}=${oldBuild}`)).rejects.toThrow("412");
    expect((await call("GET", "/projects")).status).toBe(200);
  });

  await test.step("a click reloads that tab alone", async () => {
    await page.keyboard.press("Escape");
    await app.button("Reload").click();
    await expect(page.getByText(NEW_WORDS)).toBeVisible();
    await expect(app.region("What you had typed")).toContainText(PROMPT);
    await app.button("Dismiss", app.region("What you had typed")).click();
    await expectToTypeInShell(page);
    expect(await Promise.all([sibling, workerless].map(openedAt))).toEqual(opened.slice(1));

    await appIn(workerless).button("Reload").click();
    await expect(workerless.getByText(NEW_WORDS)).toBeVisible();
    await workerless.close();
  });
});

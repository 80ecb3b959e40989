import { join } from "node:path";
import type { Page } from "@playwright/test";
import { type App, appIn } from "./app.ts";
import { writeFiles } from "./fixtures/files.ts";
import type { Muster } from "./fixtures/muster.ts";
import { expect, openApp, terminalText, test } from "./fixtures/test.ts";

async function startShells(muster: Muster, ...names: string[]) {
  for (const name of names) await muster.json("agent", "start", "--provider", "shell", "--name", name);
}

async function openWall(page: Page, muster: Muster, ...names: string[]) {
  await startShells(muster, ...names);
  await openApp(page, muster);
  const app = appIn(page);
  for (const name of names) await app.expectScreen(name, "$");
  return app;
}

const expectFocusOn = (app: App, name: string) => expect(app.tile(name).getByRole("textbox")).toBeFocused();

/** The visible tiles as rows of names, top to bottom. */
const arrangement = (page: Page) =>
  page.locator(".tile:visible").evaluateAll((tiles) => {
    const rows = Object.groupBy(tiles, (tile) => Math.round(tile.getBoundingClientRect().top));
    return Object.values(rows).map((row) =>
      row
        .sort((a, b) => a.getBoundingClientRect().left - b.getBoundingClientRect().left)
        .map((tile) => tile.ariaLabel)
        .join(" "),
    );
  });
const expectRows = (page: Page, ...rows: string[]) => expect.poll(() => arrangement(page)).toEqual(rows);

async function sizeOf(app: App, name: string) {
  const { width, height } = await app.tile(name).boundingBox();
  return { width, height };
}

test("a new agent finds a place and leaves the keyboard where it is", async ({ page, muster }) => {
  const app = await openWall(page, muster, "a");
  await expectFocusOn(app, "a");
  await page.keyboard.type("echo one");
  await startShells(muster, "b", "c", "d");
  await expectRows(page, "a b", "d c");
  await page.keyboard.type("-two\n");
  await app.expectScreen("a", "\none-two");

  await page.keyboard.press("Control+Shift+Enter");
  await expectRows(page, "a");
  await startShells(muster, "e");
  await expect(app.region("Working")).toContainText("5");
  await expectRows(page, "a");
  await expectFocusOn(app, "a");
  await page.keyboard.press("Control+Shift+Enter");
  await expectRows(page, "a b e", "d c");

  await page.keyboard.press("Control+Shift+L");
  await page.keyboard.type("echo half");
  await startShells(muster, "f");
  await expectRows(page, "a b e", "d c f");
  await page.keyboard.type(" typed");
  await page.keyboard.press("Escape");
  await app.button("New agent").click();
  await expect(app.dialog.getByLabel("Command")).toHaveValue("echo half typed");
});

test("keys move the focus, and the others reach the program", async ({ page, muster }) => {
  const app = await openWall(page, muster, "a", "b", "c", "d");
  const steps = {
    ArrowRight: "b",
    ArrowDown: "c",
    ArrowLeft: "d",
    ArrowUp: "a",
    4: "c",
    BracketLeft: "d",
    1: "a",
  };
  for (const key of ["ArrowRight", "ArrowDown", "ArrowLeft", "ArrowUp", "4", "BracketLeft", "1"]) {
    await page.keyboard.press(`Control+Shift+${/^\d/.test(key) ? `Digit${key}` : key}`);
    await expectFocusOn(app, steps[key]);
  }

  await page.keyboard.type("stty raw -echo; echo rea''dy; head -c 9 | od -An -tx1; stty sane\n");
  await app.expectScreen("a", "ready");
  for (const key of [
    "Escape",
    "Tab",
    "Control+w",
    "Control+Shift+Digit1",
    "Control+l",
    "Control+k",
    "Shift+Tab",
    "n",
  ]) {
    await page.keyboard.press(key);
  }
  await app.expectScreen("a", "1b 09 17 0c 0b 1b 5b 5a 6e");

  await page.keyboard.press("Control+Shift+Enter");
  await page.keyboard.press("Control+Shift+Digit2");
  await expectRows(page, "b");
  await expectFocusOn(app, "b");
  await page.keyboard.press("Control+Shift+Enter");

  await page.keyboard.press("Control+Shift+Space");
  await expect(page.getByRole("menuitem", { name: "Rename" })).toBeFocused();
  await page.keyboard.press("Enter");
  await expect(app.dialog.getByLabel("Name")).toBeFocused();
  await page.keyboard.type("tests\n");
  await expectFocusOn(app, "tests");
  expect((await muster.json("agent", "list")).map(({ name }) => name)).toEqual(["a", "tests", "c", "d"]);
  await page.keyboard.press("Control+Shift+Backspace");
  await expect(page.getByRole("link", { name: "Wall" })).toBeFocused();
});

test("tiles are dragged, stacked, resized and evened out without a remount", { tag: "@full" }, async ({
  page,
  muster,
}) => {
  const app = await openWall(page, muster, "a", "b", "c");
  const terminals = await page.locator(".tile .xterm").elementHandles();
  const tab = (name: string) => page.getByRole("tab").getByTitle(name, { exact: true });
  const layout = (item: string) => app.choose(app.button("Layout"), item);
  async function drag(name: string, onto: string, down: number) {
    const { x, y, width, height } = await app.tile(onto).boundingBox();
    await tab(name).hover();
    await page.mouse.down();
    await page.mouse.move(x + width / 2, y + height * down, { steps: 8 });
    await expect(page.locator(".dv-drop-target-selection")).toBeVisible();
    await page.mouse.up();
  }

  await expectRows(page, "a b", "c");
  await drag("b", "a", 0.92);
  await expectRows(page, "a c", "b");
  await expectFocusOn(app, "b");
  await drag("b", "c", 0.5);
  await expectRows(page, "a b");
  await tab("c").click();
  await expectRows(page, "a c");
  await expectFocusOn(app, "c");

  const even = await sizeOf(app, "a");
  const columns = () =>
    app
      .tile("a")
      .locator("[data-terminal]")
      .evaluate(({ terminal }) => terminal.cols);
  const evenColumns = await columns();
  const { x, y } = await app.tile("c").boundingBox();
  await page.mouse.move(x - 5, y + 100);
  await page.mouse.down();
  await page.mouse.move(x - 205, y + 100, { steps: 4 });
  await page.mouse.up();
  await expect.poll(columns).toBeLessThan(evenColumns - 20);
  await layout("Even out");
  // Either of two tiles may get the odd pixel.
  await expect.poll(async () => Math.abs((await sizeOf(app, "a")).width - even.width)).toBeLessThan(2);
  expect((await sizeOf(app, "a")).height).toBe(even.height);
  await expect.poll(columns).toBe(evenColumns);

  await expectFocusOn(app, "c");
  await page.keyboard.press("Control+Shift+Alt+ArrowDown");
  await expectRows(page, "a b", "c");
  await layout("Arrange in a grid");
  await expectRows(page, "a b", "c");
  expect((await sizeOf(app, "a")).height).toBeLessThan(even.height / 2);
  await app.goTo("Board");
  await app.goTo("Wall");
  await expectFocusOn(app, "c");
  for (const terminal of terminals) expect(await terminal.evaluate((node) => node.isConnected)).toBe(true);

  await app.choose(app.button("Tile menu", app.header("b")), "Split down");
  await app.submit("Start");
  await expectRows(page, "a b", "c Shell");
  await expectFocusOn(app, "Shell");
});

test("hiding is not stopping, and named layouts survive a reload", { tag: "@full" }, async ({
  page,
  muster,
}) => {
  const app = await openWall(page, muster, "a", "b", "c");
  const layout = (item: string) => app.choose(app.button("Layout"), item);
  await layout("Save as a new layout");
  await app.submit("Save", { Name: "Pair" });
  await app.button("Hide", app.header("b")).click();
  await expectRows(page, "a c");
  await page.reload();
  await expectRows(page, "a c");
  await layout("Main");
  await expectRows(page, "a b", "c");
  await layout("Pair");
  await expectRows(page, "a c");
  expect((await muster.json("agent", "list")).map(({ alive }) => alive)).toEqual([true, true, true]);

  await app.region("Working").getByTitle("b", { exact: true }).click();
  await expectFocusOn(app, "b");
  await app.choose(app.button("Tile menu", app.header("b")), "Stop the agent");
  await expect(app.region("Stopped")).toContainText("b");
  await expect(app.header("b")).toContainText("Stopped");
  await layout("Hide ended agents");
  await layout("Delete this layout");
  await expect(app.button("Layout")).toHaveText("Main");
  await expectRows(page, "a b", "c");
});

test("a run's next step takes over its tile, and the last one can be seen again", async ({
  page,
  muster,
}) => {
  await muster.addScripted();
  const app = await openWall(page, muster, "a");
  const go = join(muster.root, "go");
  const step = (name: string, prompt: string) => ({ kind: "agent", name, provider: "plain", prompt });
  const steps = [step("plan", `[[say planned]] [[await ${go}]]`), step("build", "[[say built]] [[hang]]")];
  writeFiles(muster.root, { "combo.json": { name: "feature", steps } });
  await muster.json("combo", "run", join(muster.root, "combo.json"));
  await app.expectScreen("plan", "planned");
  const place = await app.tile("plan").boundingBox();

  writeFiles(muster.root, { go: "" });
  await app.expectScreen("build", "built");
  expect(await app.tile("build").boundingBox()).toEqual(place);
  await expectRows(page, "a build");
  await expectFocusOn(app, "a");
  await app.button("plan", app.tile("build")).click();
  await app.expectScreen("plan", "planned");
});

test("one message reaches the chosen agents, and a failure names who missed it", { tag: "@full" }, async ({
  page,
  muster,
}) => {
  await muster.addScripted();
  const prompts = { one: "[[say hi]]", two: "[[say hi]]", three: "[[say hi]]", asking: "[[ask May I?]]" };
  for (const [name, prompt] of Object.entries(prompts)) {
    await muster.json("agent", "start", "--provider", "scripted", "--name", name, prompt);
  }
  const app = await openWall(page, muster, "shell");
  await expect(app.region("Needs you")).toContainText("May I?");
  await app.button("Message").click();
  await app.dialog.getByLabel("Message", { exact: true }).fill("[[say rebase now]]");
  await app.dialog.getByLabel("All but shells").check();
  await app.dialog.getByLabel("three").uncheck();
  await app.button("Send to 3 agents").click();
  await expect(app.dialog.getByRole("alert")).toContainText('Sent to 2 agents. Nothing was sent: "asking"');
  await expect(app.button("Send to 1 agent")).toBeVisible();
  await page.keyboard.press("Escape");

  for (const name of ["one", "two"]) await app.expectScreen(name, "rebase now");
  for (const name of ["three", "asking", "shell"])
    expect(await terminalText(app.tile(name))).not.toContain("rebase");
});

test("a narrow tile shows its unread mark, and keeps a notice's buttons together", { tag: "@full" }, async ({
  page,
  muster,
}) => {
  await page.setViewportSize({ width: 900, height: 800 });
  await muster.addScripted();
  const app = await openWall(page, muster, "a", "b");
  await muster.json("agent", "start", "--provider", "scripted", "--name", "done", "[[say Done.]]");
  await muster.json("agent", "start", "--provider", "scripted", "--name", "broken", "[[exit 3]]");
  const topOf = async (name: string) => (await app.button(name, app.tile("broken")).boundingBox()).y;
  expect.soft(await topOf("Resume")).toBe(await topOf("Continue with…"));
  await expect(app.header("done").getByText("Unread")).toBeVisible();
});

test("the wall keeps 16 ended tiles, and an open menu keeps its place meanwhile", { tag: "@full" }, async ({
  page,
  muster,
}) => {
  await muster.addScripted();
  const app = await openWall(page, muster, "a");
  const device = await muster.device();
  const agents = `/projects/${new URL(page.url()).pathname.split("/")[2]}/agents`;
  const tabs = page.locator(".tile-tab b");
  await app.button("Layout").press("Enter");
  await expect(page.getByRole("menuitem", { name: "Even out" })).toBeFocused();
  await page.keyboard.press("ArrowDown");

  const ids: string[] = [];
  for (let at = 1; at <= 18; at++) {
    const json = { provider: "plain", name: `e${at}`, prompt: "[[exit 0]]" };
    ids.push((await device.call("POST", agents, json)).body.id);
    await expect(app.region("Finished").getByTitle(`e${at}`, { exact: true })).toBeVisible();
  }
  await expect(tabs).toHaveCount(17);
  await expect(tabs.getByText(/^e[12]$/)).toHaveCount(0);
  await expect(page.getByRole("menuitem", { name: "Arrange in a grid" })).toBeFocused();
  await page.keyboard.press("Escape");

  // A row that the page shows still follows the server after a collection.
  await page.requestGC();
  await device.call("PATCH", `${agents}/${ids[0]}`, { name: "first" });
  await app.region("Finished").getByTitle("first", { exact: true }).click();
  await expectFocusOn(app, "first");
  await expect(tabs.getByText("e3", { exact: true })).toHaveCount(0);
  await expect(tabs).toHaveCount(17);
});

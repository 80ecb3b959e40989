import AxeBuilder from "@axe-core/playwright";
import type { Page } from "@playwright/test";
import { appIn } from "./app.ts";
import { press, test } from "./fixtures/board-test.ts";
import { expect } from "./fixtures/test.ts";

const paletteIn = (page: Page) => page.getByRole("dialog", { name: "Command palette" });
const firstIn = (page: Page) => paletteIn(page).getByRole("option", { selected: true });

async function search(page: Page, text: string) {
  await press(page, "Control+Shift+P");
  await page.keyboard.type(text);
}

async function choose(page: Page, text: string) {
  await search(page, text);
  await press(page, "Enter");
  await paletteIn(page).waitFor({ state: "hidden" });
}

async function expectAccessible(page: Page) {
  const { violations } = await new AxeBuilder({ page }).include("dialog[open]").analyze();
  expect(violations.filter(({ impact }) => impact === "serious" || impact === "critical")).toEqual([]);
}

test("the palette finds a ticket and acts on it, and a changed key works", async ({ page, app, record }) => {
  const ticket = await record.ticket("Fix the login redirect");
  await app.card("Fix the login redirect").waitFor();
  await choose(page, "redir login");
  await app.panel().waitFor();
  await choose(page, ">priority");
  await app.pick("critical");
  await expect.poll(() => record.read(ticket)).toMatchObject({ priority: "critical" });

  await press(page, "?");
  const row = app.dialog.getByRole("listitem", { name: "New ticket" });
  await app.button("Change N", row).click();
  await press(page, "y");
  await app.button("Close", app.dialog).click();
  await app.button("New ticket Y").waitFor();
  await press(page, "n", "y");
  await expect(app.dialog.getByLabel("Title")).toHaveValue("");
});

test("the palette works from a terminal, and reaches other screens", { tag: "@full" }, async ({
  page,
  app,
  muster,
  record,
}) => {
  test.setTimeout(240_000);
  const ticket = await record.ticket("Fix the login redirect");
  await muster.json("agent", "start", "--provider", "shell", "--name", "scratch");
  await search(page, "@scratch");
  await expect(firstIn(page)).toContainText("scratch");
  await press(page, "Enter");
  const terminal = app.tile("scratch").getByRole("textbox");
  await expect(terminal).toBeFocused();
  await app.expectScreen("scratch", "$");

  await test.step("Ctrl+K is the program's, and the keyboard comes back", async () => {
    await page.keyboard.type("echo ready$((6*7)); cat -v\n");
    await app.expectScreen("scratch", "ready42");
    await press(page, "Control+k", "Enter");
    await app.expectScreen("scratch", "^K");
    await search(page, "");
    await expect(paletteIn(page).getByRole("group", { name: "Recent" })).toContainText("scratch");
    await expectAccessible(page);
    await page.keyboard.type("zzzzzz");
    await expect(paletteIn(page).getByRole("status")).toContainText("Nothing matches");
    await press(page, "Escape");
    await expect(terminal).toBeFocused();
  });

  await test.step("actions of other screens", async () => {
    const dialogs = {
      "New ticket": "New ticket",
      "New request": "New request",
      "New decision": /decision/i,
      "New preset": /preset/i,
      "Pair a device": /pair/i,
      "Stop all agents": "Stop 1 agent?",
      "Message the agents": /message/i,
      "Run Dart": /run/i,
    };
    for (const [text, name] of Object.entries(dialogs)) {
      await choose(page, text);
      await page.getByRole("dialog", { name }).waitFor();
      await press(page, "Escape");
      await expect(page.locator("dialog")).toHaveCount(0);
    }
    for (const [text, event] of [
      ["Export tickets as CSV", "download"],
      ["New wave from a file", "filechooser"],
      ["Import tickets", "filechooser"],
    ] as const)
      await Promise.all([page.waitForEvent(event as "download"), choose(page, text)]);
    await choose(page, "start write tests");
    await expect(app.dialog.getByLabel("Preset")).toHaveValue("Write tests");
    await press(page, "Escape");
    await choose(page, "Set usage limits");
    await expect(page.getByLabel("Each agent: Tokens")).toBeFocused();
    await choose(page, "New wave");
    await page.waitForURL("**/waves/*");
    await choose(page, "Dart");
    await page.waitForURL("**/combos?combo=Dart");
    await choose(page, ticket.id.slice(0, 8));
    await page.waitForURL(`**/board/${ticket.id}`);
  });

  await test.step("every section of Settings", async () => {
    await choose(page, "Settings: Checks");
    await expect(page.getByRole("heading", { name: "Checks", exact: true })).toBeInViewport();
    const sections = page.getByRole("navigation", { name: "Sections" }).getByRole("link");
    const names = await sections.allInnerTexts();
    await search(page, "");
    for (const name of names)
      await expect(
        paletteIn(page).getByRole("option", { name: `Settings: ${name}`, exact: true }),
      ).toHaveCount(1);
    await press(page, "Escape");
    await choose(page, "revoke devices");
    await expect(page.getByRole("heading", { name: "Paired browsers" })).toBeInViewport();
  });

  await choose(page, "stop scratch");
  await expect.poll(() => muster.json("agent", "list")).toMatchObject([{ state: "stopped" }]);

  await test.step("before a project is open", async () => {
    await choose(page, "Open a project");
    await page.getByRole("link", { name: /^shop-api/ }).waitFor();
    await choose(page, "Open shop-api");
    await page.waitForURL("**/wall*");
  });
});

test("shortcuts are refused, taken over, removed and reset, in every tab", { tag: "@full" }, async ({
  page,
  app,
  context,
}) => {
  const other = await context.newPage();
  await other.goto(page.url());
  await appIn(other).button("New ticket N").waitFor();
  await page.bringToFront();
  await press(page, "?");
  await expect(app.dialog.getByRole("region").first()).toHaveAccessibleName("Board");
  await page.keyboard.type("new");
  const rowOf = (name: string) => app.dialog.getByRole("listitem", { name, exact: true });

  const launch = rowOf("New agent");
  await app.button("Change Ctrl+Shift+L", launch).click();
  await press(page, "Control+g");
  await expect(launch.getByRole("alert")).toContainText("program in a terminal");
  await press(page, "Control+l");
  await expect(launch.getByRole("alert")).toContainText("kept by the browser");
  await expectAccessible(page);
  await press(page, "Escape");
  await app.button("Remove Ctrl+Shift+L", launch).click();

  await app.button("Change N", rowOf("New ticket")).click();
  await press(page, "f");
  await expect(rowOf("New ticket").getByRole("alert")).toContainText("F is the key of “Filter” (Board)");
  await press(page, "Escape");
  await app.button("Change N", rowOf("New ticket")).click();
  await press(page, "f");
  await rowOf("New ticket").getByRole("alert").waitFor();
  await press(page, "Enter");
  await appIn(other).button("New ticket F").waitFor();
  await appIn(other).button("Filter").waitFor();

  await page.reload();
  await app.button("New ticket F").waitFor();
  await press(page, "Control+Shift+L", "f");
  await expect(app.dialog).toHaveAccessibleName("New ticket");
  await press(page, "Escape");
  await choose(page, "keyboard shortcuts");
  await app.button("Reset", rowOf("New ticket")).click();
  await appIn(other).button("New ticket N").waitFor();
  await app.button("Reset all").click();
  await app.submit("Reset");
  await appIn(other).button("Filter F").waitFor();
});

test("a held key acts once, and Ctrl+Enter leaves New work open", { tag: "@full" }, async ({
  page,
  app,
  record,
}) => {
  await record.ticket("one");
  await record.ticket("two");
  await app.card("two").waitFor();
  await app.card("one").getByRole("link").focus();
  await page.keyboard.down("Delete");
  await expect(app.card("two").getByRole("link")).toBeFocused();
  await page.keyboard.down("Delete");
  await page.keyboard.up("Delete");
  await expect(page.getByText("Deleted “one”")).toBeVisible();
  await expect(app.card("two")).toBeVisible();

  await app.button("New work").click();
  await page.keyboard.press("Control+Enter");
  await page.keyboard.type("still here");
  await expect(page.getByRole("dialog").getByLabel("Description")).toHaveValue("still here");
});

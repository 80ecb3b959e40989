import type { Locator } from "@playwright/test";
import { appIn } from "../app.ts";
import { WHERE } from "../fixtures/grill-scripts.ts";
import { expect, test } from "../fixtures/test.ts";
import { startPuppet, tileOf } from "../terminal/tiles.ts";
import { PHONE } from "./devices.ts";
import { fillProject } from "./tour.ts";

const KEYBOARD_PX = 336;

test.use(PHONE);

test("a phone drives a terminal, moves a ticket and gives every approval", { tag: "@full" }, async ({
  page,
  muster,
}) => {
  test.slow();
  const { project, draft, request, intake, ticket, worker, run, blocked } = await fillProject(muster);
  const app = appIn(page);
  const tab = (name: string) => page.getByRole("navigation", { name: "Screens" }).getByRole("link", { name });
  const visit = (path: string) => page.goto(`${muster.origin}/p/${project}/${path}`);
  async function tap(target: Locator) {
    await target.scrollIntoViewIfNeeded();
    await expect(target).toBeInViewport({ ratio: 0.99 });
    expect((await target.boundingBox())?.height).toBeGreaterThanOrEqual(34);
    await target.tap();
  }
  const devtools = await page.context().newCDPSession(page);

  await page.goto(await muster.link());
  await page.getByRole("heading").first().waitFor();
  await page.goto(`${muster.origin}/open`);
  await page.getByRole("link", { name: "shop-api" }).tap();
  await test.step("Needs you comes first, and a question is answered there", async () => {
    const item = app.region("Needs you").getByRole("listitem").filter({ hasText: "Which currency?" });
    await tap(app.button("Answer…", item));
    await app.dialog.getByLabel("Answer", { exact: true }).fill("Euros");
    await tap(app.button("Send"));
    await expect(item).toBeHidden();
  });

  await test.step("the key bar", async () => {
    const puppet = await startPuppet(muster);
    const tile = tileOf(page, puppet.id);
    await visit(`wall?agent=${puppet.id}`);
    const key = (name: string) => app.button(name, tile.root);
    await expect(page.locator("[data-terminal]:visible")).toHaveCount(1);
    await expect.poll(async () => (await puppet.size()).cols).toBeLessThan(60);
    await tile.root.tap();
    for (const name of ["Esc", "Tab", "Up", "Down", "Right", "Left", "Enter"]) await tap(key(name));
    await puppet.gets("\x1b\t\x1b[A\x1b[B\x1b[C\x1b[D\r");
    await expect(tile.root.locator(".terminal-live textarea")).toBeFocused();

    await tap(key("Ctrl"));
    await page.keyboard.insertText("c");
    await page.keyboard.insertText("c");
    await tap(key("Ctrl"));
    await tap(key("Left"));
    await tap(key("Ctrl"));
    await devtools.send("Input.imeSetComposition", { text: "d", selectionStart: 1, selectionEnd: 1 });
    await puppet.gets("\x03c\x1b[1;5D\x04");

    await puppet.print(`${"line\r\n".repeat(200)}\x1b[?1hthe end`);
    await tile.shows("the end");
    await tap(key("Up"));
    await puppet.gets("\x1bOA");

    await devtools.send("Input.dispatchTouchEvent", {
      type: "touchStart",
      touchPoints: [{ x: 200, y: 200 }],
    });
    await devtools.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: [{ x: 200, y: 400 }] });
    await devtools.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    await expect(tile.root.getByRole("button", { name: "Back to live" })).toBeVisible();

    // Chromium emulates no on-screen keyboard, so this reports what a phone does.
    const left = PHONE.viewport.height - KEYBOARD_PX;
    await page.evaluate((value) => {
      Object.defineProperty(visualViewport, "height", { value });
      visualViewport?.dispatchEvent(new Event("resize"));
    }, left);
    await expect
      .poll(() => key("Esc").evaluate((one) => one.getBoundingClientRect().bottom))
      .toBeLessThanOrEqual(left);
    expect(await page.evaluate(() => Object.keys(localStorage))).not.toContain(`muster.layouts.${project}`);

    await page.reload();
    for (const size of [
      { width: 844, height: 390 },
      { width: 360, height: 740 },
    ]) {
      await page.setViewportSize(size);
      await tap(key("Enter"));
      await puppet.gets("\r");
    }
  });

  await test.step("the board", async () => {
    await tap(tab("Board"));
    await tap(app.button("Actions", app.card("Print a receipt")));
    await tap(page.getByRole("option", { name: "Move" }));
    await tap(page.getByRole("option", { name: "Ready" }));
    await expect(app.card("Print a receipt", "Ready")).toBeAttached();
  });

  await test.step("approvals", async () => {
    await visit(`runs/${run}`);
    await tap(app.button("Approve"));
    await expect.poll(() => muster.json("run", "show", run)).toMatchObject({ state: "succeeded" });

    await visit(`runs/${blocked}`);
    await page.getByRole("main").getByLabel("Answer", { exact: true }).fill(WHERE.recommended.answer);
    await tap(app.button("Send the answer"));
    await expect(page.getByText("one waits for your answers")).toBeHidden();

    await muster.json("check", worker.id);
    await visit("review");
    await page
      .getByRole("main")
      .getByRole("link", { name: /Refund orders/ })
      .first()
      .tap();
    await tap(app.button("Merge…"));
    await tap(app.button("Merge", app.dialog));
    await expect.poll(() => muster.json("ticket", "show", ticket.id)).toMatchObject({ status: "done" });

    await visit(`waves/${draft.id}`);
    await tap(app.button("Confirm…"));
    await tap(app.button("Confirm and start"));
    await expect.poll(async () => (await draft.show()).state).not.toBe("draft");

    await intake.call("PUT", `/${request}/destination`, { to: "board" });
    await visit(`intake/${request}`);
    await tap(page.getByRole("button", { name: /^Approve version/ }));
    await expect.poll(() => intake.show(request)).toMatchObject({ created: expect.anything() });
  });
});

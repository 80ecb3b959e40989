import { readFileSync } from "node:fs";
import { expect, openApp, test } from "../fixtures/test.ts";
import { openPuppet, startShell, tileOf } from "./tiles.ts";

test.use({ permissions: ["clipboard-read", "clipboard-write"] });

const numbered = (from, to) => Array.from({ length: to - from + 1 }, (_, n) => `line ${from + n}`);
const printed = (lines) => `${lines.join("\r\n")}\r\n`;
const topOf = async (tile) => Number((await tile.painted())[0].split(" ")[1]);
const clipboard = (page) => page.evaluate(() => navigator.clipboard.readText());

async function savedText(page) {
  await page.getByRole("button", { name: "Tile menu" }).click();
  const download = page.waitForEvent("download");
  await page.getByRole("menuitem", { name: "Save history as text" }).click();
  return readFileSync(await (await download).path(), "utf8");
}

test("the view stays on its text while the program prints, and follows again from the bottom", {
  tag: "@full",
}, async ({ page, muster }) => {
  const { puppet, tile } = await openPuppet(page, muster);
  const { rows } = await tile.size();
  const top = () => topOf(tile);
  const backToLive = tile.root.getByRole("button", { name: "Back to live" });
  await puppet.print(printed(numbered(1, 20_000)));
  await expect.poll(top).toBe(20_002 - rows);

  await page.mouse.move(...(await tile.at(5, 5)));
  await page.mouse.wheel(0, -200);
  await expect.poll(top).toBeLessThan(20_002 - rows);
  const held = await top();
  await puppet.print(printed(numbered(20_001, 23_000)));
  await tile.shows("line 23000");
  expect(await top()).toBe(held);

  // Reading on skips nothing of what came since.
  for (const pages of [1, 2]) {
    await page.keyboard.press("Shift+PageDown");
    await expect.poll(top).toBe(held + pages * (rows - 1));
  }
  await page.keyboard.press("Control+Shift+Home");
  await expect.poll(tile.painted).toEqual(numbered(1, rows));
  await page.mouse.wheel(0, 30_000);
  await expect.poll(top).toBeGreaterThan(1500);
  const reached = await top();
  await page.setViewportSize({ width: 1000, height: 900 });
  await expect.poll(async () => (await tile.size()).cols).toBeLessThan(120);
  expect(await tile.painted()).toEqual(numbered(reached, reached + rows - 1));

  await tile.drag([0, 0], [30, 1]);
  await page.keyboard.press("Control+Shift+C");
  expect(await clipboard(page)).toBe(`line ${reached}\nline ${reached + 1}`);
  // The browser's menu is for whatever lies under the pointer when the event is over.
  await page.evaluate(() => {
    const note = ({ x, y }) => Object.assign(window, { menuOver: document.elementFromPoint(x, y).value });
    document.querySelector(".terminal-screens").addEventListener("contextmenu", note, true);
  });
  await page.mouse.click(...(await tile.at(2, 0)), { button: "right" });
  expect(await page.evaluate(() => window.menuOver)).toBe(await clipboard(page));

  await tile.root.locator(".terminal-scrollbar").click();
  await expect.poll(top).toBeCloseTo(11_500, -3);
  await page.keyboard.type("k");
  await puppet.gets("k");
  await expect(backToLive).toBeHidden();

  await page.keyboard.press("Shift+PageUp");
  await expect(backToLive).toBeVisible();
  await page.keyboard.press("Shift+PageDown");
  await expect(backToLive).toBeHidden();
  await puppet.print("follows");
  await expect.poll(tile.painted).toContain("follows");

  // A selection that is dragged past the top goes on into the history.
  await page.mouse.move(...(await tile.at(30, 1)));
  await page.mouse.down();
  await page.mouse.move(...(await tile.at(0, -3)), { steps: 3 });
  await expect(backToLive).toBeVisible();
  await page.mouse.move(...(await tile.at(0, -4)));
  await expect.poll(top).toBeLessThan(22_990 - rows);
  await page.mouse.up();
  await page.keyboard.press("Control+Shift+C");
  const copied = (await clipboard(page)).split("\n");
  expect(copied.length).toBeGreaterThan(10);
  expect(copied).toEqual(numbered(23_004 - rows - copied.length, 23_003 - rows));
});

test("search finds text anywhere in the history, also across a wrap and in later output", {
  tag: "@full",
}, async ({ page, muster }) => {
  const { puppet, tile } = await openPuppet(page, muster);
  const { cols } = await tile.size();
  const wrapped = `${"x".repeat(cols - 3)}Nee\x1b[31mdle (1)\x1b[m`;
  await puppet.print(
    printed(["漢字 🚀 needle (1)", ...numbered(1, 9000), wrapped, ...numbered(9001, 12_000)]),
  );
  await tile.shows("line 12000");

  const selected = () => tile.root.evaluate(({ history }) => history?.getSelection());
  const count = tile.root.getByRole("search").getByRole("status");
  await page.keyboard.press("Control+Shift+F");
  await page.keyboard.type("needle (1)");
  await expect(count).toHaveText("1 of 2");
  await expect.poll(tile.painted).toContain("line 9001");
  expect(await selected()).toBe("Needle (1)");
  await page.screenshot({ path: test.info().outputPath("search.png") });
  await page.keyboard.press("Enter");
  await expect.poll(selected).toBe("needle (1)");
  await expect.poll(tile.painted).toContain("line 1");

  await puppet.print("latecomer");
  await tile.shows("latecomer");
  for (const [query, found] of [
    ["line", "1 of 5000+"],
    ["absent", "No match"],
    ["latecomer", "1 of 1"],
  ]) {
    await page.getByLabel("Search the history").fill(query);
    await expect(count).toHaveText(found);
  }
  await expect.poll(selected).toBe("latecomer");
  await page.keyboard.press("Escape");
  await page.keyboard.press("Control+Shift+C");
  expect(await clipboard(page)).toBe("latecomer");
  await page.keyboard.type("k");
  await puppet.gets("k");
});

test("an ended agent's screen and history can be read and saved after Muster has stopped", {
  tag: "@full",
}, async ({ page, muster }) => {
  const script = String.raw`seq -f 'line %g' 12000; printf '%0400d\n\033[32mthe end é漢'; sleep 600`;
  const whole = `${[...numbered(1, 12_000), "0".repeat(400), "the end é漢"].join("\n")}\n`;
  await openApp(page, muster);
  const tile = tileOf(page, (await startShell(muster, script)).id);
  await tile.shows("the end");
  expect(await savedText(page)).toBe(whole);

  await muster.json("stop");
  await page.setViewportSize({ width: 1000, height: 700 });
  await muster.json(muster.project, "--no-open");
  await page.reload();
  await tile.shows(`line 12000\n${"0".repeat(400)}\nthe end é漢`);
  await expect(tile.root.getByText("the end")).toHaveCSS("color", "rgb(95, 208, 151)");
  await tile.focus();
  await page.keyboard.press("Control+Shift+Home");
  await expect.poll(() => topOf(tile)).toBe(1);
  await page.keyboard.type("k");
  await expect(tile.root.getByRole("alert")).toContainText("has ended");
  expect(await savedText(page)).toBe(whole);
});

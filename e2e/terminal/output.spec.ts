import { DEFAULT_SIZE, MIN_SIZE } from "../../shared/terminal.ts";
import { appIn } from "../app.ts";
import { expect, openApp, test } from "../fixtures/test.ts";
import { openPuppet, screenOf, startPuppet, tileOf } from "./tiles.ts";

test.use({ permissions: ["clipboard-read", "clipboard-write"] });

/** Runs in the page: the darkest red of any pixel in a picture. */
async function darkestRed(png) {
  const image = await createImageBitmap(new Blob([Uint8Array.from(png)]));
  const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
  context.drawImage(image, 0, 0);
  const { data } = context.getImageData(0, 0, image.width, image.height);
  return Math.min(...data.filter((_, index) => index % 4 === 0));
}

test("colours, wide characters and blocks are drawn on the grid, at any font setting", {
  tag: "@full",
}, async ({ page, muster }) => {
  const { puppet, tile } = await openPuppet(page, muster);
  const samples = ["abcdefgh", "─┼─╮│╰━═", "漢字한글", "🚀✅🟢🥲", "e\u0301Жαőạ⏵⠋✳"];
  await puppet.print(
    samples.map((text) => `${text.repeat(5)}\x1b[38;2;1;2;3;48;2;250;128;7mX\x1b[m\r\n`).join(""),
  );
  await puppet.print(`\x1b[38;2;255;0;0m${`${"█".repeat(20)}\r\n`.repeat(4)}`);
  const marks = tile.root.locator(".xterm-rows").getByText("X", { exact: true });
  await expect(marks.first()).toHaveCSS("color", "rgb(1, 2, 3)");
  await expect(marks.first()).toHaveCSS("background-color", "rgb(250, 128, 7)");

  async function checkGrid() {
    await expect(async () => {
      const [x] = await tile.at(40 - 0.4, 0);
      const lefts = await marks.evaluateAll((all) => all.map((mark) => mark.getBoundingClientRect().x));
      expect(lefts).toEqual(samples.map(() => expect.closeTo(x, 0.3)));
      const [[left, top], [right, bottom]] = [await tile.at(0, 5), await tile.at(19, 8)];
      const blocks = await page.screenshot({
        clip: { x: left, y: top, width: right - left, height: bottom - top },
      });
      expect(await page.evaluate(darkestRed, [...blocks]), "a gap between blocks").toBeGreaterThan(200);
    }).toPass({ timeout: 10_000 });
    expect(await puppet.size()).toEqual(await tile.size());
  }
  await checkGrid();

  const before = await tile.size();
  const { goTo } = appIn(page);
  await goTo("Settings");
  await page.getByLabel("Font size").selectOption("16");
  await goTo("Wall");
  await expect.poll(async () => (await tile.size()).cols).toBeLessThan(before.cols);
  await checkGrid();

  await goTo("Settings");
  await page.getByLabel("Font", { exact: true }).fill("Courier New");
  await goTo("Wall");
  await expect(tile.root.locator(".xterm-rows")).toHaveCSS("font-family", /^"Courier New"/);
  await expect(async () => expect(await puppet.size()).toEqual(await tile.size())).toPass();
});

test("output cannot use the clipboard or the title, and only web links open, on a click", async ({
  page,
  muster,
}) => {
  await page.addInitScript(() => {
    window.opened = [];
    window.open = (...values) => void window.opened.push(values.join(" "));
  });
  const { puppet, tile } = await openPuppet(page, muster);
  await page.evaluate(() => navigator.clipboard.writeText("mine"));
  const title = await page.title();
  const link = (uri, text) => `\x1b]8;;${uri}\x07${text}\x1b]8;;\x07`;
  const web = `${muster.origin}/docs`;
  await puppet.print(`\x1b]52;c;${btoa("theirs")}\x07\x1b]52;c;?\x07\x1b]0;<b>title</b>\x07\x1b[21t\x1b[20t`);
  const lines = [
    link("javascript:void(0)", "script link"),
    link("file:///tmp/notes", "file link"),
    link("x-man-page://ls", "manual link"),
    "file:///tmp/notes",
    link(`${web}/hidden`, "web link"),
    web,
  ];
  await puppet.print(lines.join("\r\n"));
  await tile.shows(web);
  expect(await puppet.take()).toBe("");
  expect([await page.evaluate(() => navigator.clipboard.readText()), await page.title()]).toEqual([
    "mine",
    title,
  ]);

  const screen = tile.root.locator(".terminal-live .xterm");
  const opened = () => page.evaluate(() => window.opened);
  for (const y of [0, 1, 2, 3]) await page.mouse.click(...(await tile.at(2, y)));
  await tile.drag([1, 5], [9, 5]);
  expect(await opened()).toEqual([]);
  for (const [y, address] of [
    [4, `${web}/hidden`],
    [5, web],
  ]) {
    await page.mouse.move(...(await tile.at(2, y)));
    await expect(screen).toHaveAttribute("title", address);
    await page.mouse.click(...(await tile.at(2, y)));
  }
  expect(await opened()).toEqual([`${web}/hidden`, web].map((to) => `${to} _blank noopener,noreferrer`));
});

const QUERIES = [
  "[H",
  "[c",
  "[>c",
  "[6n",
  "[>q",
  "[?2026$p",
  "P$qm\x1b\\",
  "]11;?\x07",
  "]4;1;?\x07",
  "[?1004h",
];
const ANSWERS = [
  "[?1;2c",
  "[>0;276;0c",
  "[1;1R",
  "P>|Muster\x1b\\",
  "[?2026;2$y",
  "P1$r0m\x1b\\",
  "]11;rgb:0b0b/0d0d/1111\x1b\\",
  "]4;1;rgb:ffff/7a7a/7a7a\x1b\\",
];

test("queries get one answer however many tabs watch, and the tab last typed in sets the size", {
  tag: "@full",
}, async ({ page, context, muster }) => {
  const puppet = await startPuppet(muster);
  async function ask(mark, ...tiles) {
    await puppet.print(QUERIES.map((query) => `\x1b${query}`).join("") + mark);
    for (const tile of tiles) await tile.shows(mark);
    expect(await puppet.take()).toBe(ANSWERS.map((answer) => `\x1b${answer}`).join(""));
    await puppet.print("\x1b[?1004l");
    await puppet.take();
  }
  await ask("unseen");
  expect(await puppet.size()).toEqual({ cols: 120, rows: 32 });

  await openApp(page, muster);
  const small = await context.newPage();
  const [first, second] = [tileOf(page, puppet.id), tileOf(small, puppet.id)];
  await first.shows("unseen");
  const large = await first.size();
  await small.setViewportSize({ width: 900, height: 600 });
  await small.goto(page.url());
  await second.shows("unseen");
  await ask("watched", first, second);
  await expect(second.root.getByRole("button", { name: "Sized for another window" })).toBeVisible();
  expect(await puppet.size()).toEqual(large);

  await small.keyboard.type("s");
  await puppet.gets("s");
  const fitted = await puppet.size();
  expect(fitted.cols).toBeLessThan(large.cols);
  await expect.poll(() => Promise.all([first.size(), second.size()])).toEqual([fitted, fitted]);
  await first.root.getByRole("button", { name: "Fit here" }).click();
  await expect.poll(second.size).toEqual(large);

  // Neither a tile with no room nor a hidden one takes the program's size away.
  await small.close();
  await page.setViewportSize({ width: 1440, height: 150 });
  await appIn(page).goTo("Board");
  await page.setViewportSize({ width: 1440, height: 900 });
  await appIn(page).goTo("Wall");
  await page.getByRole("button", { name: "Hide", exact: true }).click();
  await expect(first.root).toHaveCount(0);
  await ask("hidden");
  expect(await puppet.size()).toEqual(large);
});

test("an agent that starts out of sight, or in a tile with no room, keeps a size that it can use", {
  tag: "@full",
}, async ({ page, muster }) => {
  const sent = [];
  page.on("websocket", (socket) =>
    socket.on("framesent", ({ payload }) => sent.push(...[JSON.parse(payload).size ?? []].flat())),
  );
  await openApp(page, muster);
  await appIn(page).goTo("Board");
  const puppet = await startPuppet(muster);
  const tile = tileOf(page, puppet.id);
  expect(await puppet.size()).toEqual(DEFAULT_SIZE);

  await page.setViewportSize({ width: 1440, height: 150 });
  await appIn(page).goTo("Wall");
  await expect(tile.root.locator(".terminal-live .xterm")).toBeAttached();
  expect(await puppet.size()).toEqual(DEFAULT_SIZE);

  await page.setViewportSize({ width: 1440, height: 900 });
  await expect.poll(async () => (await puppet.size()).rows).toBeGreaterThan(DEFAULT_SIZE.rows);
  await appIn(page).goTo("Board");
  await expect(async () => expect(await puppet.size()).toEqual(sent.at(-1))).toPass();
  expect(sent.filter(({ cols, rows }) => cols < MIN_SIZE.cols || rows < MIN_SIZE.rows)).toEqual([]);
});

test("after a lost connection, the gap's output shows once and an early paste is still one paste", {
  tag: "@full",
}, async ({ page, muster }) => {
  let isDown = false;
  const sockets = [];
  await page.routeWebSocket(/terminals/, (opened) => {
    sockets.push(opened);
    if (isDown) opened.close();
    else opened.connectToServer();
  });
  const { puppet, tile } = await openPuppet(page, muster);
  await puppet.print("before\r\n");
  await tile.shows("before");
  isDown = true;
  await sockets.at(-1).close();
  await expect(tile.root.getByText("Reconnecting…")).toBeVisible();
  await puppet.print("\x1b[?2004hduring\r\n");
  await puppet.take();
  await page.evaluate(() => navigator.clipboard.writeText("a\nb"));
  isDown = false;
  await page.keyboard.press("Shift+Insert");
  await puppet.gets("\x1b[200~a\rb\x1b[201~");

  await muster.killServer();
  await puppet.print("after");
  expect(await screenOf(muster, puppet.id)).toBe("before\nduring\nafter");
  await expect.poll(tile.text).toBe("before\nduring\nafter");
  await expect(tile.root.getByText("Reconnecting…")).toBeHidden();
});

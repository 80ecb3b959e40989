import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "shell-quote";
import { writeFiles } from "../fixtures/files.ts";
import { startMuster } from "../fixtures/muster.ts";
import { expect, test } from "../fixtures/test.ts";
import { openPuppet } from "./tiles.ts";

test.use({ permissions: ["clipboard-read", "clipboard-write"] });

const clipboard = (page) => page.evaluate(() => navigator.clipboard.readText());
const setClipboard = (page, text) => page.evaluate((text) => navigator.clipboard.writeText(text), text);
const bracketed = (text) => `\x1b[200~${text}\x1b[201~`;

async function pressAll(page, puppet, keys) {
  for (const [key, bytes] of Object.entries(keys)) {
    await page.keyboard.press(key);
    await puppet.gets(bytes);
  }
}

test("keys and input methods reach the program", async ({ page, muster }) => {
  const { puppet, tile } = await openPuppet(page, muster);
  await pressAll(page, puppet, {
    Escape: "\x1b",
    Tab: "\t",
    "Shift+Tab": "\x1b[Z",
    "Control+w": "\x17",
    "Control+c": "\x03",
    "Control+v": "\x16",
    "Control+/": "\x1f",
    "Alt+b": "\x1bb",
    "Shift+A": "A",
    Space: " ",
    F5: "\x1b[15~",
    ArrowUp: "\x1b[A",
    Enter: "\r",
    "Shift+Enter": "\x1b\r",
  });
  await puppet.print("\x1b[?1hcursor keys");
  await tile.shows("cursor keys");
  await pressAll(page, puppet, { ArrowUp: "\x1bOA" });

  const cdp = await page.context().newCDPSession(page);
  const key = (type, key, code, text) =>
    cdp.send("Input.dispatchKeyEvent", { type, key, windowsVirtualKeyCode: code, text });
  const taken = () => key("rawKeyDown", "Process", 229);
  const compose = (text) => [
    taken(),
    cdp.send("Input.imeSetComposition", { text, selectionStart: text.length, selectionEnd: text.length }),
  ];
  const commit = (text) => [taken(), cdp.send("Input.insertText", { text })];

  await Promise.all(compose("ni"));
  await expect(tile.root.locator(".composition-view")).toHaveText("ni");
  expect(await puppet.take()).toBe("");
  await Promise.all(commit("你"));
  await puppet.gets("你");
  await expect(tile.root.locator(".composition-view")).toBeHidden();

  // All at once, with no turn for the page's timers: Korean, Latin in mid-word, Chinese with its own comma.
  const burst = () => [
    ...["ㅎ", "하", "한"].flatMap(compose),
    ...commit("한"),
    ...["ㄱ", "그", "글"].flatMap(compose),
    ...commit("글"),
    key("keyDown", "a", 65, "a"),
    key("keyUp", "a", 65),
    ...compose("hao"),
    ...commit("好"),
    ...commit("，"),
    ...compose("x"),
    ...compose(""),
    ...compose("git"),
    ...commit("git"),
    key("keyDown", "Enter", 13, "\r"),
  ];
  await Promise.all(Array.from({ length: 10 }, burst).flat());
  await puppet.gets("한글a好，git\r".repeat(10));
  await page.keyboard.insertText("🚀");
  await puppet.gets("🚀");
});

test("the mouse and the focus are reported, also after a reload", async ({ page, muster }) => {
  const { puppet, tile } = await openPuppet(page, muster);
  await puppet.print("\x1b[?1049h\x1b[?1002;1006hfull screen");
  await tile.shows("full screen");
  await page.reload();
  await tile.shows("full screen");
  await page.mouse.click(...(await tile.at(4, 2)));
  await puppet.gets("\x1b[<0;5;3M\x1b[<0;5;3m");
  await page.mouse.wheel(0, -120);
  await puppet.gets("\x1b[<64;5;3M");

  // The oldest encoding is bytes.
  await puppet.print("\x1b[?1006l old");
  await tile.shows("old");
  await page.mouse.click(...(await tile.at(0, 0)));
  await puppet.gets("\x1b[M !!\x1b[M#!!");

  await puppet.print("\x1b[?1003;1006h any");
  await tile.shows("any");
  await page.keyboard.down("Shift");
  await tile.drag([0, 0], [4, 0]);
  await page.keyboard.up("Shift");
  await page.mouse.move(...(await tile.at(20, 5)));
  await page.keyboard.press("Control+Shift+C");
  expect(await clipboard(page)).toBe("full");

  await puppet.print("\x1b[?1003l\x1b[?1004h none");
  await tile.shows("none");
  await puppet.take();
  await page.mouse.wheel(0, 120);
  await puppet.gets("\x1b[B");
  await page.keyboard.press("Control+Shift+Backspace");
  await puppet.gets("\x1b[O");
  await tile.focus();
  await puppet.gets("\x1b[I");
  await page.close();
  await puppet.gets("\x1b[O");
});

test("copy and paste use each system's keys", { tag: "@full" }, async ({ page, muster }) => {
  const { puppet, tile } = await openPuppet(page, muster);
  const long = "long ".repeat(50).trim();
  await puppet.print(`\x1b[?2004hone 漢字 two\r\n${long}`);
  async function reloadAs(platform) {
    await page.addInitScript(
      (value) => Object.defineProperty(navigator, "platform", { value, configurable: true }),
      platform,
    );
    await page.reload();
    await tile.shows("two");
    await tile.focus();
    await setClipboard(page, "a\nb\r\nc\x1b[201~\x03");
  }
  const pasted = bracketed("a\rb\rc[201~");

  await reloadAs("Linux x86_64");
  await pressAll(page, puppet, { "Control+Shift+V": pasted, "Shift+Insert": pasted });
  await tile.drag([4, 0], [12, 0]);
  await page.keyboard.press("Control+Shift+C");
  expect(await clipboard(page)).toBe("漢字 two");
  await page.mouse.click(...(await tile.at(3, 2)), { clickCount: 3 });
  await page.keyboard.press("Control+Insert");
  expect(await clipboard(page)).toBe(long);
  await pressAll(page, puppet, { "Control+c": "\x03" });

  await reloadAs("Win32");
  await pressAll(page, puppet, { "Control+v": pasted });
  await page.mouse.dblclick(...(await tile.at(1, 0)));
  await pressAll(page, puppet, { "Control+c": "" });
  expect(await clipboard(page)).toBe("one");
  await pressAll(page, puppet, { "Control+c": "\x03" });

  // macOS turns these keys into editing commands, if the page leaves them alone.
  await reloadAs("MacIntel");
  const cdp = await page.context().newCDPSession(page);
  const command = (key, name) =>
    cdp.send("Input.dispatchKeyEvent", {
      type: "rawKeyDown",
      modifiers: 4,
      key,
      windowsVirtualKeyCode: key.toUpperCase().charCodeAt(0),
      commands: [name],
    });
  await command("v", "paste");
  await puppet.gets(pasted);
  await page.keyboard.press("Meta+a");
  await command("c", "copy");
  expect((await clipboard(page)).trim()).toBe(`one 漢字 two\n${long}`);
  await pressAll(page, puppet, {
    "Meta+ArrowLeft": "\x01",
    "Meta+Backspace": "\x15",
    "Alt+ArrowRight": "\x1bf",
  });

  await setClipboard(page, "x".repeat(1024 * 1024 + 1));
  await command("v", "paste");
  await expect(tile.root.getByRole("alert")).toContainText("limit of 1 MB");
  await page.keyboard.press("Meta+f");
  await expect(page.getByLabel("Search the history")).toBeFocused();
  expect(await puppet.take()).toBe("");
});

test.describe("with a space in Muster's home", () => {
  test.use({
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
    async muster({}, use) {
      const muster = await startMuster();
      muster.env.MUSTER_HOME = join(muster.root, "it's my home");
      await use(muster);
      await muster.close();
    },
  });

  test("a pasted image and dropped files are saved outside the repository, and their paths typed", async ({
    page,
    muster,
  }) => {
    const { puppet, tile } = await openPuppet(page, muster);
    async function typedPaths() {
      let typed = "";
      await expect.poll(async () => (typed += await puppet.take())).toMatch(/ $/);
      const paths = parse(typed);
      for (const path of paths) expect(path.startsWith(muster.env.MUSTER_HOME), path).toBe(true);
      return paths;
    }
    const copyImage = (text) =>
      page.evaluate(async (text) => {
        const canvas = new OffscreenCanvas(2, 2);
        canvas.getContext("2d");
        const words = text && { "text/plain": text, "text/html": text };
        await navigator.clipboard.write([
          new ClipboardItem({ "image/png": canvas.convertToBlob(), ...words }),
        ]);
      }, text);

    await copyImage();
    await page.keyboard.press("Control+Shift+V");
    const [image] = await typedPaths();
    expect(readFileSync(image, "latin1").slice(1, 4)).toBe("PNG");
    await copyImage("cells of a spreadsheet");
    await pressAll(page, puppet, { "Shift+Insert": "cells of a spreadsheet" });

    const cdp = await page.context().newCDPSession(page);
    async function drop(...names) {
      const [x, y] = await tile.at(5, 5);
      const data = { items: [], files: names.map((name) => join(muster.root, name)), dragOperationsMask: 1 };
      for (const type of ["dragEnter", "dragOver", "drop"])
        await cdp.send("Input.dispatchDragEvent", { type, x, y, data });
    }
    writeFiles(muster.root, { "a $(b).txt": "first", "folder/笔记.md": "second" });
    await drop("a $(b).txt", "folder/笔记.md");
    expect((await typedPaths()).map((path) => readFileSync(path, "utf8"))).toEqual(["first", "second"]);
    await drop("folder");
    await expect(tile.root.getByRole("alert")).toContainText("A folder cannot be dropped");
  });
});

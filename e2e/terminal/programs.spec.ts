import { writeFiles } from "../fixtures/files.ts";
import { expect, openApp, test } from "../fixtures/test.ts";
import { screenOf, startShell, tileOf } from "./tiles.ts";

const ANSWER = String.raw`## Plan 漢字 🚀\n\n| File | Change |\n|---|---|\n| cart.ts | **Round** once |\n\n- See https://example.com/docs\n\nThat is all.`;
const SOURCE = Array.from({ length: 200 }, (_, n) => `export const price${n} = "漢字 🚀 é"; // ${n}`);

const CLIS = [
  { cli: "claude", provider: "claude-code" },
  { cli: "codex", provider: "codex" },
  // It accepts 900 KB too, but has not called the model a minute later.
  { cli: "gemini", provider: "gemini", lines: 4500 },
  { cli: "opencode", provider: "opencode" },
];

/** After a resize, a change of focus and a reload, the page paints the host's screen. Keeps a picture of each. */
async function staysRight(page, muster, id, landmark) {
  const tile = tileOf(page, id);
  const squeezed = (text) => text.replace(/\s+/g, "");
  async function check(name) {
    await expect.poll(tile.text, { timeout: 60_000 }).toContain(landmark);
    await expect(async () => {
      const before = squeezed((await tile.painted()).join(""));
      const screen = await screenOf(muster, id);
      // A screen that changes by itself is the same just before the question, or just after.
      expect([before, squeezed((await tile.painted()).join(""))]).toContain(squeezed(screen));
    }).toPass({ timeout: 20_000 });
    await page.screenshot({ path: test.info().outputPath(`${name}.png`) });
  }

  await check("start");
  const wide = await tile.size();
  const other = tileOf(page, (await startShell(muster, "echo other; cat")).id);
  await expect.poll(tile.size).not.toEqual(wide);
  await check("resize");
  await other.focus();
  await check("focus");
  await page.reload();
  await tile.focus();
  await check("reload");
}

for (const [command, landmark] of [
  ["vim -u DEFAULTS -c 'set number | vsplit' prices.js", "price9"],
  ["less -N prices.js", "price9"],
  ["htop --delay=100 --pid=$$", "F1Help"],
]) {
  test(`${command.split(" ")[0]} stays right`, { tag: "@full" }, async ({ page, muster }) => {
    writeFiles(muster.project, { "prices.js": SOURCE.join("\n") });
    await openApp(page, muster);
    await staysRight(page, muster, (await startShell(muster, command)).id, landmark);
  });
}

for (const { cli, provider, lines = 22_000 } of CLIS) {
  test.describe(cli, { tag: "@full" }, () => {
    test.use({ clis: [cli] });
    test.slow();

    async function start(muster, model) {
      model.script("Plan the fix", `[[say ${ANSWER}]]`);
      return (await muster.json("agent", "start", "--provider", provider, "Plan the fix")).id;
    }

    test("stays right, and takes Shift+Enter as a line break", async ({ page, muster, model }) => {
      await openApp(page, muster);
      const id = await start(muster, model);
      await staysRight(page, muster, id, "That is all.");

      await page.keyboard.type("first");
      await page.keyboard.press("Shift+Enter");
      await page.keyboard.type("second", { delay: 50 });
      await tileOf(page, id).shows("second");
      await page.keyboard.press("Enter", { delay: 100 });
      await expect.poll(model.prompts).toContainEqual(expect.stringContaining("first\nsecond"));
    });

    test("takes a large message whole, as one turn", async ({ muster, model }) => {
      const id = await start(muster, model);
      await expect.poll(() => screenOf(muster, id), { timeout: 60_000 }).toContain("That is all.");
      const input = Array.from({ length: lines }, (_, n) => `Line ${n} of the log: é, 漢 and "quotes".`).join(
        "\n",
      );
      expect(await muster.run(["agent", "send", id, "-"], { input })).toMatchObject({ exitCode: 0 });
      const turns = () => model.prompts().filter((prompt) => prompt.includes("of the log"));
      await expect
        .poll(() => turns().map((prompt) => prompt.includes(input)), { timeout: 60_000 })
        .toEqual([true]);
    });
  });
}

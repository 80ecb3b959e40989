import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Locator, Page } from "@playwright/test";
import { appIn } from "./app.ts";
import { writeFiles } from "./fixtures/files.ts";
import type { Muster } from "./fixtures/muster.ts";
import { expect, openApp } from "./fixtures/test.ts";

type Side = "above" | "below" | "beside";

/** Opens the builder on a combo named Mine that has these steps, and names the builder's parts. */
export async function openBuilder(page: Page, muster: Muster, steps: object[], fields = {}) {
  const app = appIn(page);
  writeFiles(muster.home, { "combos/mine.json": { name: "Mine", ...fields, steps } });
  await openApp(page, muster);
  await app.goTo("Combos");
  await expect(page.getByRole("heading", { name: "Mine" })).toBeVisible();

  const chain = app.region("Steps");
  const inspector = page.getByRole("complementary", { name: "Inspector" });
  const step = (name: string) => chain.getByRole("article", { name, exact: true });
  const outline = () =>
    chain
      .locator(".step")
      .evaluateAll((cards) =>
        cards
          .map(
            (card) =>
              [...card.querySelectorAll(".member")].map((member) => member.ariaLabel).join("+") ||
              card.ariaLabel,
          )
          .join(" > "),
      );

  async function boxOf(locator: Locator) {
    await locator.scrollIntoViewIfNeeded();
    return (await locator.boundingBox()) as NonNullable<Awaited<ReturnType<Locator["boundingBox"]>>>;
  }

  /** Carries it there with the mouse, and does not let go. */
  async function carry(source: Locator, side: Side, name: string) {
    const from = await boxOf(source);
    await page.mouse.move(from.x + 50, from.y + 12);
    await page.mouse.down();
    const { x, y, width, height } = await boxOf(step(name));
    const top = { above: -10, below: height + 10, beside: height / 2 }[side];
    await page.mouse.move(x + (side === "beside" ? width - 20 : 60), y + top, { steps: 3 });
  }

  return {
    ...app,
    chain,
    inspector,
    step,
    carry,
    piece: (name: string) => app.region("Palette").getByRole("listitem", { name, exact: true }),
    field: (label: string, within = inspector) => within.getByLabel(label, { exact: true }).first(),
    expectChain: (expected: string) => expect.poll(outline).toBe(expected),
    act: (item: string) => app.choose(app.button("Combo actions"), item),

    async drag(source: Locator, side: Side, name: string) {
      await carry(source, side, name);
      await page.mouse.up();
    },

    async press(...keys: string[]) {
      for (const key of keys) await page.keyboard.press(key);
    },

    /** Saves by the keyboard, and reads the file. */
    async save(file = join(muster.home, "combos/mine.json")) {
      await expect(page.getByText("Not saved")).toBeVisible();
      await page.keyboard.press("Control+s");
      await expect(page.getByText(/^Saved (for you|in this)/)).toBeVisible();
      return JSON.parse(readFileSync(file, "utf8"));
    },
  };
}

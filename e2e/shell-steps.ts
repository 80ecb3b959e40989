import { expect, type Page } from "@playwright/test";
import { terminalText } from "./fixtures/test.ts";

let sums = 0;

/** Has the shell on the wall work out a number that is on no screen yet. */
export async function expectToTypeInShell(page: Page) {
  const terminal = page.locator("[data-terminal]").filter({ visible: true });
  await expect.poll(() => terminalText(terminal)).toContain("$");
  await terminal.click();
  await page.keyboard.type(`echo $((70000 + ${++sums}))\n`);
  await expect.poll(() => terminalText(terminal)).toContain(String(70_000 + sums));
}

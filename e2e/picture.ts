// Takes the README's picture of the demo. Run it with `node scripts/picture.js`.
import { join } from "node:path";
import { chromium } from "@playwright/test";
import config from "../playwright.config.ts";
import { CHECKOUT } from "./fixtures/files.ts";
import { startMuster } from "./fixtures/muster.ts";

const browser = await chromium.launch(config.use?.launchOptions);
const muster = await startMuster();
try {
  const page = await browser.newPage({
    viewport: { width: 1440, height: 760 },
    deviceScaleFactor: 2,
    colorScheme: "dark",
  });
  await page.goto((await muster.json<{ url: string }>("demo", "--no-open")).url);
  // The question waits by then, and the bug's test has gone from red to green.
  await page.getByText("✔ cents always have two digits").waitFor({ timeout: 90_000 });
  await page.screenshot({ path: join(CHECKOUT, "docs/wall.png") });
} finally {
  await Promise.all([browser.close(), muster.close()]);
}

import { appIn } from "./app.ts";
import { test } from "./fixtures/profile-test.ts";
import { expect } from "./fixtures/test.ts";
import { CLAUDES_TICKET, firstJourney } from "./journey-steps.ts";

test.use({ clis: ["claude", "codex"] });

test("from npm start to a combo, a crash and an installed app", async ({ page, context, muster, model }) => {
  await firstJourney({ page, muster, model });

  await test.step("Chromium installs the app, which opens in its own window", async () => {
    await page.evaluate(() => navigator.serviceWorker.ready);
    const chromium = await context.newCDPSession(page);
    expect(await chromium.send("Page.getInstallabilityErrors")).toEqual({ installabilityErrors: [] });
    const manifestId = `${muster.origin}/`;
    await chromium.send("PWA.install", { manifestId });
    await chromium.send("PWA.changeAppUserSettings", { manifestId, displayMode: "standalone" });
    const [installed] = await Promise.all([
      context.waitForEvent("page"),
      chromium.send("PWA.launch", { manifestId }),
    ]);
    await expect(appIn(installed).tile(CLAUDES_TICKET)).toBeVisible();
    expect(await installed.evaluate(() => matchMedia("(display-mode: standalone)").matches)).toBe(true);
  });
});

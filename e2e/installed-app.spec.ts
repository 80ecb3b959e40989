import { appIn } from "./app.ts";
import { test } from "./fixtures/profile-test.ts";
import { expect, openApp } from "./fixtures/test.ts";

test("the installed app has icons, shortcuts, a badge and one window, and waits for its server", {
  tag: "@full",
}, async ({ page, context, muster }) => {
  await muster.addScripted();
  await openApp(page, muster);
  await page.evaluate(() => navigator.serviceWorker.ready);
  const blank = await context.newPage();
  const chromium = await context.newCDPSession(blank);
  const manifestId = `${muster.origin}/`;
  const manifest = await (await fetch(`${muster.origin}/manifest.webmanifest`)).json();

  await test.step("each icon has the size that it claims, and the page offers to install", async () => {
    const apple = await page.locator("link[rel=apple-touch-icon]").getAttribute("href");
    for (const { src, sizes } of [...manifest.icons, { src: apple, sizes: "180x180" }]) {
      const png = Buffer.from(await (await fetch(new URL(src, muster.origin))).arrayBuffer());
      expect(`${png.readUInt32BE(16)}x${png.readUInt32BE(20)}`, src).toBe(sizes);
    }
    await page.bringToFront();
    await expect(appIn(page).button("Install as an app")).toBeVisible();
    await (await context.newCDPSession(page)).send("PWA.install", { manifestId });
    await chromium.send("PWA.changeAppUserSettings", { manifestId, displayMode: "standalone" });
    await page.close();
  });

  function launch(shortcut?: string) {
    const path = shortcut && manifest.shortcuts.find(({ name }: { name: string }) => name === shortcut).url;
    return chromium.send("PWA.launch", { manifestId, url: path && muster.origin + path });
  }
  const [installed] = await Promise.all([context.waitForEvent("page"), launch("New agent")]);
  const app = appIn(installed);
  const badge = async () => (await chromium.send("PWA.getOsAppState", { manifestId })).badgeCount;

  await test.step("a shortcut opens the window, and the next ones steer it without a reload", async () => {
    await expect(app.dialog).toHaveAccessibleName("New agent");
    await installed.keyboard.press("Escape");
    await expect(app.dialog).toBeHidden();
    const openedAt = await installed.evaluate(() => performance.timeOrigin);
    await launch("Board");
    await expect(installed).toHaveURL(/\/board$/);

    const ask = ["agent", "start", "--provider", "scripted", "[[ask Which port?]]"];
    const { id } = await muster.json<{ id: string }>(...ask);
    await expect.poll(badge).toBe(1);
    await launch();
    await launch("Needs you");
    await expect(installed).toHaveURL(new RegExp(`/wall\\?agent=${id}`));
    await launch("New work");
    await expect(app.dialog).toBeVisible();
    await installed.keyboard.press("Escape");
    expect(await installed.evaluate(() => performance.timeOrigin)).toBe(openedAt);
    expect(context.pages().filter((other) => other.url().startsWith(muster.origin))).toHaveLength(1);
  });

  await test.step("with the server down it says how to start it, then goes where it was asked to", async () => {
    const link = await muster.link();
    await muster.killServer();
    await expect(installed.getByText("server is not answering")).toBeVisible();
    await expect.poll(badge).toBe(0);
    await installed.goto(`${muster.origin}/go/board`);
    await expect(installed.getByRole("heading", { name: "Muster is not running" })).toBeVisible();
    await muster.json("restart");
    await expect(installed).toHaveURL(/\/p\/.*\/board$/);
    await expect.poll(badge).toBe(1);

    // A link that is opened too early is not wasted.
    await muster.killServer();
    await installed.evaluate(() => localStorage.clear());
    await installed.goto(link);
    await expect(installed.getByRole("heading", { name: "Muster is not running" })).toBeVisible();
    await muster.json("restart");
    await expect(installed.getByRole("heading", { name: "Your projects" })).toBeVisible();
  });
});

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { appIn } from "./app.ts";
import { createGateways, type Gateways, programPath } from "./fixtures/gateways.ts";
import type { Muster } from "./fixtures/muster.ts";
import { test as base, expect, openApp } from "./fixtures/test.ts";
import { expectToTypeInShell } from "./shell-steps.ts";

const FULL = { tag: "@full" };
const NAME = "muster.test";
const REACH_THE_PROXY = [
  `--host-resolver-rules=MAP ${NAME} 127.0.0.1`,
  "--no-proxy-server",
  // Its certificate is made for the test.
  "--ignore-certificate-errors",
];

const test = base.extend<{ gateways: Gateways }>({
  launchOptions: [
    ({ launchOptions }, use) =>
      use({ ...launchOptions, args: [...(launchOptions.args ?? []), ...REACH_THE_PROXY] }),
    { scope: "worker" },
  ],
  async gateways({ muster }, use) {
    const gateways = createGateways(muster.port);
    await use(gateways);
    await gateways.close();
  },
});

async function scan(muster: Muster, name: string, picture: Buffer | string) {
  writeFileSync(join(muster.root, name), picture);
  return (await execa(programPath("zbarimg"), ["--quiet", "--raw", "--nodbus", join(muster.root, name)]))
    .stdout;
}

/** Lines of half blocks, white on black, as a bitmap in which 1 is black. */
function bitmapOf(lines: string[]) {
  const zoom = 6;
  const rows = lines.flatMap((line) =>
    ["█▀", "█▄"].flatMap((white) => {
      const row = [...line].map((cell) => (white.includes(cell) ? "0 " : "1 ").repeat(zoom)).join("");
      return Array<string>(zoom).fill(row);
    }),
  );
  return `P1\n${(lines[0]?.length ?? 0) * zoom} ${rows.length}\n${rows.join("\n")}\n`;
}

test(
  "through an SSH tunnel on another port, a browser pairs, types and is revoked",
  FULL,
  async ({ page, muster, gateways }) => {
    await muster.json("agent", "start", "--provider", "shell");
    const { origin, open } = await gateways.sshTunnel();
    const closeTunnel = await open();

    expect((await page.goto(origin))?.status()).toBe(403);
    await expect(page.getByText("muster origin add")).toBeVisible();
    await muster.json("origin", "add", origin);
    await page.goto("about:blank");
    await page.goto((await muster.json<{ url: string }>("link", new URL(origin).host)).url);
    await page.getByRole("link", { name: "shop-api" }).click();
    await expectToTypeInShell(page);

    await closeTunnel();
    await expect(page.getByText("server is not answering")).toBeVisible();
    await open();
    await expect(page.getByText("server is not answering")).toBeHidden();
    await expectToTypeInShell(page);

    const devices = await muster.json<{ id: string }[]>("device", "list");
    expect(devices).toMatchObject([{ name: expect.stringMatching(/^Chrome on /), origin, connected: true }]);
    await muster.json("device", "revoke", devices[0]?.id.slice(0, 8) ?? "");
    await expect(page.getByRole("heading", { name: "Pair this browser" })).toBeVisible();
  },
);

test(
  "through a TLS proxy, a QR code pairs a browser, until its origin is removed",
  FULL,
  async ({ page, browser, muster, gateways }) => {
    await muster.json("agent", "start", "--provider", "shell");
    const origin = await gateways.tlsProxy(NAME);
    const desk = await browser.newPage();
    const app = appIn(desk);
    await openApp(desk, muster);
    await app.goTo("Settings");

    await test.step("Settings names the origin, and its code opens the project", async () => {
      await app.button("Add an origin…").click();
      await app.dialog.getByLabel("Origin").fill(`http://${NAME}`);
      await desk.keyboard.press("Enter");
      await expect(app.dialog.getByRole("alert")).toContainText("unencrypted");
      await app.submit("Add", { Origin: origin });
      await app.button("Pair a device…").click();
      const link = await scan(muster, "code.png", await desk.getByAltText("QR code").screenshot());
      await expect(app.dialog.getByRole("code")).toHaveText(link);
      expect(link).toContain(`${origin}/p/`);

      await page.goto(link);
      await expectToTypeInShell(page);
      await expect(app.dialog).toContainText("is paired");
      await desk.keyboard.press("Escape");
      const device = app.region("Paired browsers").getByRole("listitem").filter({ hasText: NAME });
      await expect(device).toContainText("Connected");
    });

    await test.step("the terminal's code is its link too", async () => {
      const lines = (await muster.run(["link", NAME, "--qr"])).stdout.split("\n");
      const link = lines.pop();
      expect(link).toContain(`${origin}/#pair=`);
      expect(await scan(muster, "code.pbm", bitmapOf(lines))).toBe(link);
    });

    await test.step("with the server down, Muster's page shows in place of the proxy's error", async () => {
      await page.evaluate(() => navigator.serviceWorker.ready);
      await muster.killServer();
      await page.reload();
      await expect(page.getByRole("heading", { name: "Muster is not running" })).toBeVisible();
      await muster.json("restart");
      await expect(page.getByRole("banner")).toBeVisible();
      await expectToTypeInShell(page);
    });

    await test.step("removing the origin cuts its device off", async () => {
      await app.button("Remove…", app.region("Tunnels and proxies")).click();
      await app.submit("Remove");
      await expect(page.getByText("no longer answers at this address")).toBeVisible();
      await expect(app.region("Paired browsers").getByRole("listitem")).toHaveCount(1);
      await desk.close();
    });

    await test.step("a proxy that drops WebSockets is named as the cause", async () => {
      const faulty = await gateways.tlsProxy(NAME, "proxy_set_header Upgrade $http_upgrade;");
      await muster.json("origin", "add", faulty);
      await page.goto((await muster.json<{ url: string }>("link", faulty)).url);
      await expect(page.getByText("WebSockets do not get through")).toBeVisible();
    });
  },
);

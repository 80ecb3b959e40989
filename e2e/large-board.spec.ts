import { join } from "node:path";
import { appIn } from "./app.ts";
import { writeFiles } from "./fixtures/files.ts";
import { expect, openApp, test } from "./fixtures/test.ts";

test("a board of several parts arrives whole, compressed, and again after a restart", {
  tag: "@full",
}, async ({ muster, page }) => {
  const rows = Array.from({ length: 4200 }, (_, at) => `Ticket ${at},${at % 2 ? "Ready" : "Backlog"}`);
  writeFiles(muster.root, { "tickets.csv": ["Title,Status", ...rows].join("\n") });
  await muster.json("import", join(muster.root, "tickets.csv"));
  const { id } = await muster.json<{ id: string }>("ticket", "add", "The last", "--status", "ready");

  const script = page.waitForResponse(/assets\/app-.*\.js/);
  await openApp(page, muster);
  expect(await (await script).headerValue("content-encoding")).toBe("br");
  const app = appIn(page);
  await app.goTo("Board");
  const counts = page.locator(".column .count");
  await expect(counts).toHaveText(["2,100", "2,101", "0", "0", "0"]);

  await muster.killServer();
  await muster.json("ticket", "delete", id);
  await muster.json("restart");
  await expect(counts).toHaveText(["2,100", "2,100", "0", "0", "0"]);
});

import { rmSync } from "node:fs";
import { join } from "node:path";
import { appIn } from "./app.ts";
import { writeFiles } from "./fixtures/files.ts";
import { expect, openApp, test } from "./fixtures/test.ts";

const cat = (id: string) => ({ id, name: id, command: ["cat"], interactive: { args: [] } });

test("providers come by import, by drop and from the folder, and a bad one says why not", {
  tag: "@full",
}, async ({ page, muster }) => {
  const app = appIn(page);
  const row = (text: string) => app.region("Agent CLIs").getByRole("listitem").filter({ hasText: text });
  await openApp(page, muster);
  await app.goTo("Settings");

  const buffer = Buffer.from(JSON.stringify(cat("picked")));
  await page
    .locator("input[type=file]")
    .setInputFiles({ name: "a.json", mimeType: "application/json", buffer });
  await expect(row("picked")).toContainText("Found");
  await expect(row("picked")).toContainText("it runs as it is");

  const files = { "bad.json": { ...cat("bad"), command: undefined }, "good.json": cat("dropped") };
  const dataTransfer = await page.evaluateHandle((files) => {
    const transfer = new DataTransfer();
    for (const [name, json] of Object.entries(files))
      transfer.items.add(new File([JSON.stringify(json)], name));
    return transfer;
  }, files);
  await app.region("Agent CLIs").dispatchEvent("drop", { dataTransfer });
  await expect(page.getByRole("alert")).toContainText('bad.json is not valid: "command" is missing');
  await expect(row("dropped")).toContainText("Found");

  writeFiles(muster.home, { "providers/watched.json": { ...cat("watched"), signals: "smoke" } });
  await expect(row("watched")).toContainText(/watched\.json is not valid: "signals": .*received "smoke"/);
  writeFiles(muster.home, { "providers/watched.json": cat("watched") });
  await expect(row("watched")).toContainText("Found");
  rmSync(join(muster.home, "providers/watched.json"));
  await expect(row("watched")).toBeHidden();
});

test("a signed-out CLI offers a tile to log in, for its own account", { tag: "@full" }, async ({
  page,
  muster,
}) => {
  const app = appIn(page);
  const script = `#!/bin/sh
case $1 in
  status) [ -e "$HOME/$ACCOUNT" ] || echo Nobody ;;
  login) printf "Code for $ACCOUNT: "; read code; touch "$HOME/$ACCOUNT"; echo Welcome ;;
  *) [ -e "$HOME/$ACCOUNT" ] || { echo "Error: not logged in"; exit 1; }; echo "At work" ;;
esac`;
  writeFiles(muster.userHome, { ".local/bin/tool": script }, 0o755);
  const login = { args: ["login"], status: { args: ["status"], signedOut: "Nobody" } };
  writeFiles(muster.home, {
    "providers/tool.json": { ...cat("tool"), command: ["tool"], env: { ACCOUNT: "work" }, login },
  });
  await openApp(page, muster);
  await app.goTo("Settings");
  await expect(app.region("Agent CLIs")).toContainText("Not logged in");
  await expect(app.button("Log in")).toBeVisible();

  await muster.json("agent", "start", "--provider", "tool", "--name", "Task");
  await app.goTo("Wall");
  await app.button("Log in", app.tile("Task")).click();
  await app.expectScreen("Log in to tool", "Code for work:");
  await page.keyboard.type("1234\n");
  await app.expectScreen("Log in to tool", "Welcome");
  await app.button("Resume", app.tile("Task")).click();
  await app.expectScreen("Task", "At work");

  const answer = page.waitForResponse("**/providers/tool/login");
  await app.goTo("Settings");
  expect(await (await answer).json()).toEqual({ signedIn: true });
  await expect(app.button("Log in")).toBeHidden();
});

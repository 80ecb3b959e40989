import { existsSync } from "node:fs";
import { appIn } from "./app.ts";
import { expect, openApp, test } from "./fixtures/test.ts";
import { treesIn } from "./fixtures/trees.ts";

test("tiles warn of a shared file, and a removed worktree comes back with its work", {
  tag: "@full",
}, async ({ page, context, muster }) => {
  const app = appIn(page);
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await muster.addScripted();
  const { call, sh } = await treesIn(muster);
  const start = (name: string, script: string, worktree = true) =>
    call("POST", "/agents", { provider: "scripted", name, worktree, prompt: `[[sh ${script}]]` });
  const [one, two] = await Promise.all([
    start("One", "echo 1 >a.txt; git commit -qam one"),
    start("Two", "echo 2 >a.txt; echo 2 >b.txt"),
    start("Here", "echo 3 >b.txt", false),
  ]);
  await openApp(page, muster);
  const overlap = (name: string) => app.tile(name).getByRole("status").filter({ hasText: "Overlap" });
  await expect(overlap("One")).toHaveText(`Overlapa.txt also changed in ${two.branch}`);
  await expect(overlap("Two")).toContainText(
    `a.txt also changed in ${one.branch}; b.txt also changed in the checkout`,
  );
  await expect(overlap("Here")).toContainText(`b.txt also changed in ${two.branch}`);
  await expect(app.tile("One").getByRole("link", { name: one.branch, exact: true })).toHaveAttribute(
    "href",
    /review/,
  );

  await app.goTo("Settings");
  await app.button("Add a command").click();
  await page.keyboard.type("dev");
  await page.getByLabel("Command 1", { exact: true }).fill("echo on $PORT; sleep 600");
  await app.button("Save worktree settings").click();
  await expect(app.region("Worktrees")).toContainText("Saved");

  await app.goTo("Worktrees");
  const row = page.getByRole("listitem", { name: two.branch, exact: true });
  const menu = row.getByRole("button", { name: "Actions" });
  await expect(row).toContainText(/Uncommitted work\d+ KBPorts/);
  await app.choose(menu, "Copy path");
  await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toBe(two.cwd);
  await app.choose(menu, "Run dev");
  const dev = `dev · ${two.branch}`;
  const link = await app.tile(dev).getByRole("link", { name: "http://localhost" }).innerText();
  await app.expectScreen(dev, `on ${new URL(link).port}`);

  await app.goTo("Worktrees");
  await app.choose(menu, "Remove");
  await expect(app.dialog).toContainText("2 uncommitted changes (a.txt, b.txt)");
  await expect(app.button("Remove", app.dialog)).toBeDisabled();
  await app.dialog.getByLabel("Force the removal").check();
  await app.submit("Remove");
  await expect(row).toBeHidden();
  expect(existsSync(two.cwd)).toBe(false);
  await app.button("Restore").click();
  await expect(row).toContainText("Uncommitted work");
  await expect(app.button("Undo")).toHaveCount(0, { timeout: 2000 });
  await expect(app.button("Restore")).toHaveCount(0);
  expect(await sh("cat a.txt b.txt", two.cwd)).toBe("2\n2");
});

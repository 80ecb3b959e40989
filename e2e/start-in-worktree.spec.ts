import { appIn } from "./app.ts";
import { projectWith } from "./fixtures/project.ts";
import { expect, openApp, terminalText, test } from "./fixtures/test.ts";

test("a ticket starts in a worktree from a chosen base, after a set-up that fails once", {
  tag: "@full",
}, async ({ page, muster }) => {
  const app = appIn(page);
  const setup = `test -e "$MUSTER_CHECKOUT/../online" || { echo "error: no network"; exit 1; }`;
  const { sh, branch } = await projectWith(muster, { worktree: { copy: [".env", ".npmrc"], setup } });
  await branch("develop", "mkdir web; echo '{}' >web/package.json; echo .env >.gitignore");
  await sh("echo KEY=1 >.env");
  await muster.addScripted();
  await muster.json("ticket", "add", "Fix login", "--status", "ready");
  await openApp(page, muster);

  await app.goTo("Board");
  await app.card("Fix login").hover();
  await app.button("Start", app.card("Fix login")).click();
  await expect(app.dialog.getByLabel("Works in")).toHaveValue("worktree");
  await expect(app.dialog).toContainText("from the latest main");
  await app.dialog.getByLabel("Base", { exact: true }).click();
  await page.keyboard.type("dev");
  await page.keyboard.press("Enter");
  await expect(app.dialog.getByLabel("Base", { exact: true })).toHaveText("develop");
  await app.submit("Start", { Provider: "scripted", Prompt: "[[sh ls; cat ../.env]]", Subfolder: "web" });

  const tile = app.tile("Fix login");
  await expect(tile).toContainText(/The set-up failed.*error: no network/);
  await sh("touch ../online");
  await app.button("Start again", app.tile("Set-up · Fix login")).click();
  await expect(tile).toContainText("The set-up has passed");
  await app.button("Resume", tile).click();
  await expect.poll(() => terminalText(tile)).toMatch(/package\.json\s+KEY=1/);

  await app.button("1 warning", tile).click();
  await expect(app.dialog).toContainText('".npmrc" in worktree.copy is missing');
  await page.keyboard.press("Escape");

  await app.button("New agent").click();
  await expect(app.dialog.getByLabel("Works in")).toHaveValue("checkout");
  await app.dialog.getByLabel("Works in").selectOption("existing");
  await expect(app.button("Start", app.dialog)).toBeDisabled();
  await app.dialog.getByLabel("Branch or pull request").click();
  await page.getByRole("option", { name: "muster/fix-login" }).click();
  await app.submit("Start", { Prompt: "Second" });
  const [first, second] = (await muster.json("agent", "list")).filter(({ purpose }) => !purpose);
  expect(second.worktree).toBe(first.worktree);

  await muster.json("agent", "stop", first.id);
  await app.goTo("Board");
  await expect(app.card("Fix login")).toContainText(first.branch);
  await muster.json("ticket", "edit", first.ticket, "--status", "in_review");
  await expect(app.card("Fix login").getByRole("link", { name: "Review" })).toBeVisible();
  await app.goTo("Runs");
  await app.button("Run a combo").click();
  await app.dialog.getByLabel("Combo", { exact: true }).selectOption({ label: "Feature" });
  await expect(app.dialog.getByLabel("Works in")).toHaveValue("worktree");
  await app.dialog.getByLabel("Ticket", { exact: true }).selectOption(first.ticket);
  await expect(app.dialog.getByLabel("Branch or pull request")).toHaveText(first.branch);
  await page.keyboard.press("Escape");

  await sh("mv .git ../git");
  await app.button("New agent").click();
  await expect(app.dialog).toContainText('Run "git init" there');
});

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { appIn } from "./app.ts";
import { writeFiles } from "./fixtures/files.ts";
import { expect, openApp, test } from "./fixtures/test.ts";

test("a skill is completed in a preset and at the launch, which starts on Enter and remembers", {
  tag: "@full",
}, async ({ page, muster }) => {
  const app = appIn(page);
  const prompt = app.dialog.getByLabel("Prompt");
  const offered = page.getByRole("listbox", { name: "Skills" }).getByRole("option");
  writeFiles(muster.project, {
    ".claude/commands/git/commit.md":
      "---\ndescription: Commit <b>it</b>\n---\n[[say Committed $ARGUMENTS.]]",
    ".claude/commands/audit.md": "Look for holes",
  });
  await muster.addScripted();
  await openApp(page, muster);

  await app.goTo("Settings");
  await app.button("New preset").click();
  await prompt.fill("/");
  await expect(offered).toContainText(["Look for holes", "Commit <b>it</b>"]);
  writeFiles(muster.userHome, { ".claude/skills/tidy/SKILL.md": "Tidy up" });
  await offered.filter({ hasText: "/tidy" }).click();
  await expect(prompt).toHaveValue("/tidy ");
  await app.submit("Save", { Name: "Tidier", Provider: "scripted", "Saved for": "project" });
  await app.button("Edit", app.region("Presets").getByRole("listitem", { name: "Tidier" })).click();
  await app.submit("Save", { Prompt: "/tidy more" });
  expect(readFileSync(join(muster.project, ".muster/presets/tidier.json"), "utf8")).toContain("/tidy more");

  await page.keyboard.press("Control+Shift+L");
  await app.dialog.getByLabel("Preset").selectOption("Tidier");
  await expect(app.dialog.getByLabel("Mode", { exact: true })).toHaveText("Runs as it is");
  await prompt.fill("/");
  await expect(offered).toHaveCount(3);
  await page.keyboard.press("ArrowUp");
  await expect(offered.last()).toHaveAttribute("aria-selected", "true");
  await page.keyboard.press("Escape");
  await expect(offered).toHaveCount(0);
  await page.keyboard.type("gcm");
  await expect(offered).toHaveCount(1);
  await page.keyboard.type("\nthe fix\n");
  await app.expectScreen("Tidier", "Committed the fix.");

  await page.reload();
  await app.button("New agent").click();
  await expect(prompt).toHaveValue("/tidy more");
});

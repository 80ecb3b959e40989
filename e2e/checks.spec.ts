import { readFileSync } from "node:fs";
import { join } from "node:path";
import { appIn } from "./app.ts";
import { writeFiles } from "./fixtures/files.ts";
import { projectWith } from "./fixtures/project.ts";
import { expect, openApp, test } from "./fixtures/test.ts";

const WORKFLOW = `
on: pull_request
jobs:
  ci:
    runs-on: ubuntu-latest
    steps:
      - run: npm ci
      - { name: Tests, run: sh test.sh }
      - { name: Lint, run: sh lint.sh, working-directory: web }
`;

test("checks are proposed from CI, run on the merge, and go stale", { tag: "@full" }, async ({
  page,
  muster,
}) => {
  const app = appIn(page);
  const gate = join(muster.root, "gate");
  const { sh, branch } = await projectWith(muster, {});
  writeFiles(muster.project, {
    ".github/workflows/ci.yml": WORKFLOW,
    "package.json": { scripts: { build: "tsc" } },
    "test.sh": `echo 12 passed; until [ -e ${gate} ]; do sleep 0.05; done`,
    "web/lint.sh": "echo 'cart.js:4 unused import'; exit 1",
  });
  await sh("git add -A -- . ':!.muster'; git commit -qm CI");
  await branch("cart", "echo total > cart.js");
  await openApp(page, muster);
  await app.goTo("Wall");
  await page.goto(page.url().replace(/wall.*/, "review?work=cart"));

  const panel = app.region("Verdicts");
  const row = (name: string) =>
    panel.getByRole("listitem").filter({ has: page.getByTitle(name, { exact: true }) });
  await app.button("Propose checks…").waitFor();
  await app.button("Propose checks…").click();
  await expect(app.dialog).toContainText(".github/workflows/ci.yml, job ci");
  await app.submit("Add 2 checks");
  await expect(row("Tests")).toContainText("Not run");

  await app.button("Run checks").click();
  await expect(row("Tests")).toContainText("Running");
  await expect(row("Lint")).toContainText("Queued");
  writeFiles(muster.root, { gate: "" });
  await expect(row("Tests")).toContainText("Passed");
  await app.button("Output", row("Lint")).click();
  await expect(app.dialog).toContainText("cart.js:4 unused import");
  await page.keyboard.press("Escape");

  await row("Lint").getByRole("link", { name: "Terminal" }).click();
  await app.expectScreen("Lint · cart", "unused import");
  await expect(page.getByText("Tests · cart")).toHaveCount(0);

  await app.goTo("Settings");
  await page.getByLabel("Paths of check 2", { exact: true }).pressSequentially("web/*.{js,ts}, !web/old");
  const limit = page.getByLabel("Time limit of check 2, in minutes");
  await limit.fill("0");
  await limit.press("Enter");
  await expect(app.region("Checks").getByRole("alert")).toContainText('"Lint" has no time to run');
  await limit.clear();
  await limit.pressSequentially("1.05");

  // Another part of the same file is saved first, which costs this edit nothing.
  await page.getByLabel("Files to copy").fill(".env.local");
  await app.button("Save worktree settings").click();
  await expect(app.region("Worktrees").getByRole("status")).toHaveText("Saved");
  await limit.press("Enter");
  await expect(app.region("Checks").getByRole("status")).toHaveText("Saved");
  const { checks, worktree } = JSON.parse(readFileSync(join(muster.project, ".muster/config.json"), "utf8"));
  expect(worktree.copy).toEqual([".env.local"]);
  expect(checks[1]).toEqual({
    name: "Lint",
    command: "sh lint.sh",
    folder: "web",
    paths: ["web/*.{js,ts}", "!web/old"],
    minutes: 1.05,
  });

  await page.goto(page.url().replace(/settings$/, "review?work=cart"));
  await sh("git commit -q --allow-empty -m Later");
  await expect(row("Tests")).toContainText("Passed, but the base has moved");
  await expect(row("Lint")).toContainText("Not called for");
  await row("Tests").locator("summary").press("Enter");
  await row("Tests").getByRole("link", { name: "Terminal" }).click();
  await app.expectScreen("Tests · cart", "12 passed");
});

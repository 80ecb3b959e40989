import { join } from "node:path";
import type { Agent } from "../shared/agent.ts";
import type { Ticket } from "../shared/ticket.ts";
import { startForge } from "./fixtures/forge/index.ts";
import { projectWith } from "./fixtures/project.ts";
import { expect, openApp, test } from "./fixtures/test.ts";

test("a pasted issue becomes a pull request, which is mended and merged", { tag: "@full" }, async ({
  page,
  muster,
  context,
}) => {
  const forge = await startForge("github");
  const { repository } = forge;
  page.on("close", forge.close);
  await forge.host(muster, { logsIn: false });
  const { sh } = await projectWith(muster, { checks: [{ name: "test", command: "test -f cart.js" }] });
  await muster.addScripted();
  const issue = repository.addIssue("Cart totals are off by a cent", "Round each line **before** the sum.", [
    "bug",
  ]);
  await openApp(page, muster);
  const dialog = page.getByRole("dialog");

  await page.getByRole("link", { name: "Settings" }).click();
  await page.getByRole("button", { name: "Add a forge…" }).click();
  await dialog.getByLabel("Address", { exact: true }).fill(forge.url);
  await dialog.getByLabel("Kind").selectOption("GitHub");
  await dialog.getByLabel("Token").fill("mistyped");
  await page.keyboard.press("Enter");
  await expect(dialog.getByRole("alert")).toContainText("Bad credentials");
  await dialog.getByLabel("Token").fill(forge.token);
  await page.keyboard.press("Enter");
  await expect(page.getByRole("region", { name: "Forges" })).toContainText("Saved token");

  await page.getByRole("link", { name: "Board" }).click();
  await expect(page.getByRole("button", { name: "New ticket" })).toBeVisible();
  await context.grantPermissions(["clipboard-write"]);
  await page.evaluate((text) => navigator.clipboard.writeText(text), issue.url);
  await page.keyboard.press("ControlOrMeta+V");
  await page.keyboard.press("ControlOrMeta+V");
  await expect(page.getByRole("link", { name: "acme/shop-api#1" })).toHaveAttribute("href", issue.url);
  const tickets = await muster.json<[Ticket]>("ticket", "list");
  expect(tickets).toMatchObject([{ title: issue.title }]);

  const prompt = "[[sh echo 1 > cart.js; git add -A; git commit -qm 'Round each line']]";
  const { id } = await muster.json<Agent>(
    "agent",
    "start",
    "--provider",
    "scripted",
    "--ticket",
    tickets[0].id,
    "--worktree",
    prompt,
  );
  await muster.json("agent", "wait", id);
  await muster.json("check", id);
  await page.goto(page.url().replace(/board.*/, `review?work=${id}`));
  const panel = page.getByRole("region", { name: "Pull request" });
  await panel.getByRole("button", { name: "Open pull request…" }).click();
  await expect(dialog).toContainText("Round each line");
  const text = dialog.getByLabel("Text", { exact: true });
  await text.fill(`Rounds each line.\n\n${await text.inputValue()}`);
  await dialog.getByRole("button", { name: "Push and open" }).dblclick();
  await expect(panel.getByRole("link", { name: `#2 ${issue.title}` })).toBeVisible();
  expect(repository.pulls).toMatchObject([
    { body: expect.stringMatching(/^Rounds each line.\n\nCloses #1\n.*test \| passed/s) },
  ]);

  const told = join(muster.root, "told");
  repository.jobs.set(repository.pull(2)?.head ?? "", [
    { name: "lint", state: "passed" },
    { name: "unit", state: "failed", log: `expected 3 [[save ${told}]]` },
    { name: "browser", state: "running" },
  ]);
  repository
    .pull(2)
    ?.threads.push({ author: "reviewer", text: "Name the constant", file: "cart.js", line: 1 });
  await panel.getByRole("button", { name: "Ask the forge now" }).click();
  await expect(panel).toContainText("1 failed, 1 running, 1 passed");
  await expect(panel.getByRole("list", { name: "Unresolved comments" })).toHaveText(
    /cart.js:1.*Name the constant/,
  );
  await panel.getByRole("button", { name: "Send to the agent" }).click();
  await expect(panel.getByRole("status")).toContainText("Sent to the agent");
  await expect.poll(() => sh(`cat ${told} || true`)).toMatch(/expected 3.*Name the constant/s);

  await panel.getByRole("button", { name: "Merge on GitHub…" }).click();
  await expect(dialog).toContainText("CI failed: unit");
  await dialog.getByLabel("Why merge all the same?").fill("The runner is broken");
  await page.keyboard.press("Enter");
  await expect(panel).toContainText("Merged");
  expect(issue.isClosed).toBe(true);
  expect(await muster.json("ticket", "list")).toMatchObject([{ status: "done" }]);
  await expect(page.getByRole("button", { name: "Approve" })).toBeHidden();
  await page.getByRole("banner").getByRole("link", { name: "Board" }).click();
  await expect(page.getByRole("article").getByRole("link", { name: "#2 Merged" })).toBeVisible();
});

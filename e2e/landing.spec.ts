import type { Agent } from "../shared/agent.ts";
import { appIn } from "./app.ts";
import { projectWith } from "./fixtures/project.ts";
import { expect, openApp, test } from "./fixtures/test.ts";

test("work is checked, committed and merged from its review", async ({ page, muster }) => {
  const { region, button, dialog, submit, goTo, card } = appIn(page);
  const { sh } = await projectWith(muster, { checks: [{ name: "Tests", command: "test -s refund.ts" }] });
  await muster.addScripted();
  const ticket = await muster.json<{ id: string }>("ticket", "add", "Refund orders");
  const start = [
    "--provider",
    "scripted",
    "--worktree",
    "--ticket",
    ticket.id,
    "[[sh echo 'refund();' > refund.ts]]",
  ];
  await muster.json("agent", "wait", (await muster.json<Agent>("agent", "start", ...start)).id);

  await openApp(page, muster);
  await goTo("Review");
  await region("Worktrees")
    .getByRole("link", { name: /Refund orders/ })
    .click();
  const landing = region("Landing");
  await button("Commit…").click();
  await expect(dialog.getByLabel("Message")).toHaveValue("Refund orders");
  await expect(dialog).toContainText("It takes 1 file: refund.ts.");
  await submit("Commit", { Message: "Add refunds" });
  await expect(landing).toContainText('"Tests" has not run');
  await button("Run checks").click();
  await expect(landing).toContainText("Ready to merge");

  await sh("git commit -q --allow-empty -m Later");
  await expect(landing).toContainText("the base has moved");
  await button("Override…").click();
  await expect(dialog).toContainText("the base has moved");
  await page.setViewportSize({ width: 1280, height: 480 });
  await expect(button("Override and merge")).toBeInViewport({ ratio: 1 });
  await submit("Override and merge", { "Why merge all the same?": "An empty commit", How: "squash" });
  await expect(landing).toContainText("Verdicts were overridden: An empty commit");
  expect(await sh("git log -1 --format=%s; cat refund.ts")).toBe("Add refunds\nrefund();");

  // Its tree and branch go, and the review still says what became of it.
  await expect.poll(() => muster.json("worktree", "list")).toEqual([]);
  await page.reload();
  await expect(page.getByText(/In main as/)).toBeVisible();
  expect(await muster.json("agent", "list")).toContainEqual(
    expect.objectContaining({ state: "finished", reason: "Its work was merged" }),
  );
  await goTo("Board");
  await expect(card("Refund orders", "Done")).toBeVisible();
});

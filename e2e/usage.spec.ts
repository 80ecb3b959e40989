import { appIn } from "./app.ts";
import { expect, openApp, test } from "./fixtures/test.ts";

test.use({ clis: ["claude", "codex"] });

test("Claude Code meets a budget, resumes, and hands its ticket to Codex", { tag: "@full" }, async ({
  page,
  muster,
  model,
}) => {
  const app = appIn(page);
  model.script("taking over", "[[say Codex has it now.]]");
  model.script("You were interrupted", "[[say Shall I also refund the tax?]]");
  model.script("Refunds", "[[say Reading the routes.]] [[run git status]] [[hang]]");
  const ticket = await muster.json("ticket", "add", "Refunds");
  await openApp(page, muster);
  async function setBudget(tokens: string) {
    await app.goTo("Usage");
    await page.getByLabel("Each agent: Tokens").fill(tokens);
    await app.button("Save limits").click();
    await expect(page.getByText("Saved", { exact: true })).toBeVisible();
    await app.goTo("Wall");
  }

  await setBudget("1000");
  await muster.json("agent", "start", "--provider", "claude-code", "--ticket", ticket.id);
  await expect(app.region("Needs you")).toContainText("Has reached its budget of 1K tokens");
  await expect(app.header("Refunds")).toContainText("Interrupted");
  await app.expectScreen("Refunds", "Reading the routes.");
  await expect(page.getByRole("banner")).toContainText(/Today: [\d.]+K tokens/);

  await setBudget("");
  await app.button("Resume").click();
  await expect(app.region("Needs you")).toContainText("Shall I also refund the tax?");
  await app.expectScreen("Refunds", "Reading the routes.");

  await app.choose(app.button("Tile menu"), "Continue with");
  await app.submit("Continue", { Provider: "codex" });
  await app.expectScreen("Refunds", "Codex has it now.");
  await expect(app.tile("Refunds")).toContainText(/Codex.*In progress.*tokens · cost unknown/);
  expect(model.prompts().find((prompt) => prompt.includes("taking over"))).toContain(
    "Shall I also refund the tax?",
  );

  await app.button("Stop all").click();
  await app.submit("Stop all");
  await expect(app.region("Stopped").getByRole("listitem")).toHaveCount(2);
  await app.goTo("Usage");
  await expect(page.getByRole("table", { name: "By ticket" })).toContainText(/Refunds[\d.]+K tokens/);
});

import { existsSync } from "node:fs";
import { join } from "node:path";
import { appIn } from "./app.ts";
import { openBuilder } from "./builder.ts";
import {
  ask,
  asks,
  byTurn,
  HOW_LONG,
  proposes,
  row,
  scriptGrilling,
  WHERE,
} from "./fixtures/grill-scripts.ts";
import { providerOf } from "./fixtures/real-clis.ts";
import { addReviewers, DOUBLED, done, settled } from "./fixtures/review-scripts.ts";
import { expect, openApp, test } from "./fixtures/test.ts";

const CHAIN = [row("P1"), row("P2", ["P1"])];
const choice = (page, text) => page.getByRole("button", { name: text });

test("New work leads through grilling to a draft, by the keyboard alone", { tag: "@full" }, async ({
  page,
  muster,
}) => {
  scriptGrilling(muster, { start: ask(WHERE), first: ask(HOW_LONG), second: proposes(CHAIN) });
  await openApp(page, muster);
  const app = appIn(page);
  await app.button("New work").click();
  await page.keyboard.type("Save drafts");
  await choice(page, "Flash review").click();
  await expect(app.dialog.getByRole("alert")).toContainText(/Flash review cannot start.*nothing to review/);
  await page.keyboard.press("Escape");
  await expect(app.dialog).toBeHidden();
  await page.keyboard.press("Control+Shift+K");
  await expect(page.getByLabel("Description")).toHaveValue("Save drafts");
  await page.keyboard.press("Enter");
  // Each question gets an Enter in the moment that it takes the keyboard.
  await page.evaluate(() =>
    addEventListener("focusin", ({ target }) => {
      if (target.closest(".asking"))
        target.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter", bubbles: true, cancelable: true }));
    }),
  );
  await page.keyboard.press("3");

  await expect(choice(page, /In the database.*Cost: One migration/)).toBeEnabled();
  // The key stays down while the next question arrives.
  await page.keyboard.down("Enter");
  await expect(choice(page, "For 30 days")).toBeEnabled();
  await expect(page.getByLabel("Your own answer")).toBeFocused();
  await page.keyboard.down("Enter");
  await page.keyboard.up("Enter");
  const decisions = page.getByRole("list", { name: "Decisions" }).getByRole("link");
  await expect(decisions).toHaveText(["In the database."]);
  await page.keyboard.type("For <b>ever</b>");
  await page.keyboard.press("Enter");

  await expect(page.getByRole("link", { name: "Open the draft" })).toBeFocused();
  await expect(decisions).toHaveText(["In the database.", "For <b>ever</b>"]);
  await page.keyboard.press("Enter");
  await expect(page).toHaveURL(/\/waves\/[\w-]+$/);
});

test("a question is answered in its tile and under Needs you", { tag: "@full" }, async ({ page, muster }) => {
  scriptGrilling(muster, { start: ask(WHERE), first: ask(HOW_LONG), enough: proposes(CHAIN) });
  await openApp(page, muster);
  const app = appIn(page);
  await settled(muster, "grill", "Save drafts");
  const other = choice(app.tile("Grill"), "In the browser.");
  await expect(other).toBeEnabled();
  await expect(app.tile("Grill").getByLabel("Your own answer")).toBeFocused();
  await other.click();

  await expect(choice(app.tile("Grill"), "For 30 days")).toBeVisible();
  await page
    .getByRole("button", { name: /^Answer/ })
    .first()
    .click();
  await expect(app.dialog.getByLabel("Your own answer")).toBeFocused();
  await expect(app.dialog.getByRole("list", { name: "Decisions" })).toContainText("In the browser.");
  await app.button("Enough, draft the plan", app.dialog).click();
  await app.dialog.getByRole("link", { name: "Open the draft" }).click();
  await expect(page).toHaveURL(/\/waves\/[\w-]+$/);
  await expect(app.dialog).toBeHidden();
  expect(await muster.json("decision", "list")).toHaveLength(1);
});

test("a dart from New work has a worktree, and its plan can become a wave", { tag: "@full" }, async ({
  page,
  muster,
}) => {
  const reproduction = { ...DOUBLED.reproduction, command: "echo refunded 20; false" };
  addReviewers(muster, "full").script({
    diagnose: done({ reproduction, hypothesis: "A stray factor", falsifiedIf: "20" }),
    plan: done({
      message: "Pay",
      rows: [{ title: "Pay once", outcome: "Paid", files: ["pay.sh"], verify: "true" }],
    }),
    fix: "[[hang]]",
  });
  await openApp(page, muster);
  const app = appIn(page);
  await app.button("New work").click();
  await choice(page, "Dart").click();
  await expect(app.dialog.getByRole("alert")).toContainText("Describe the work first");
  await page.keyboard.type("Refunds double");
  await choice(page, "Dart").click();
  await app.button("Make it a wave").click();
  await expect(page).toHaveURL(/\/waves\/[\w-]+$/);
  expect(await muster.json("run", "list")).toMatchObject([
    { state: "stopped", worktree: expect.any(String) },
  ]);

  await app.button("New work").first().click();
  await page.keyboard.type("Tidy the cart");
  await choice(page, "Blank wave").click();
  await expect(app.dialog).toBeHidden();
  expect((await muster.json("wave", "list")).map(({ name }) => name).sort()).toEqual([
    "Refunds double",
    "Tidy the cart",
  ]);
});

test("the builder makes a step grill", { tag: "@full" }, async ({ page, muster }) => {
  await muster.addScripted();
  const builder = await openBuilder(page, muster, [
    { kind: "agent", name: "Ask", role: "worker", prompt: "Ask me" },
  ]);
  await builder.step("Ask").click();
  await builder.inspector.getByLabel("Grills").check();
  await expect(builder.step("Ask")).toContainText("grills");
  expect((await builder.save()).steps).toMatchObject([{ grills: true }]);
});

for (const cli of ["claude", "codex"] as const) {
  test.describe(`with ${cli}`, { tag: "@full" }, () => {
    test.use({ clis: [cli] });

    test("grilling reports its questions and its plan, and cannot write", async ({ muster, model }) => {
      test.slow();
      const file = join(muster.project, "by-agent.txt");
      const write =
        cli === "claude"
          ? `[[force Write ${JSON.stringify({ file_path: file, content: "x" })}]]`
          : `[[run echo x > ${file}]]`;
      const turns = {
        start: `${write} ${asks(["One?", "Two?"], WHERE)} ${ask(WHERE)}`,
        first: ask(HOW_LONG),
        second: proposes(CHAIN),
      };
      for (const turn of byTurn(turns)) model.script(...turn);

      const asking = await settled(muster, "grill", "Save drafts");
      const [attempt] = asking.attempts;
      expect(attempt, asking.reason).toMatchObject({ provider: providerOf(cli), question: WHERE });
      await settled(muster, "run", "answer", asking.id, "--accept", attempt.question.id);
      const run = await settled(muster, "run", "answer", asking.id, "For ever");
      expect(run.state, run.reason).toBe("succeeded");
      expect(run.attempts[0].answers.map(({ toldAt }) => toldAt.length)).toEqual([1, 1]);
      expect(JSON.stringify(model.requests)).toMatch(/No such tool available: Write|Read-only file system/);
      expect(JSON.stringify(model.requests)).toContain("only one may be asked at a time");
      expect(existsSync(file)).toBe(false);
      const { plan } = await muster.json("wave", "show", run.attempts[1].handoff.data.wave);
      expect(plan.decisions.map(({ answer }) => answer)).toEqual(["In the database.", "For ever"]);
    });
  });
}

import type { Wave } from "../shared/wave/wave.ts";
import { appIn } from "./app.ts";
import { addExtractor, DRAFT, SOURCE } from "./fixtures/intake.ts";
import { projectWith } from "./fixtures/project.ts";
import { test as base, expect, openApp } from "./fixtures/test.ts";
import { keyboardOf } from "./hands.ts";
import { firstJourney } from "./journey-steps.ts";

const FULL = { tag: "@full" };

const test = base.extend<{ keys: ReturnType<typeof keyboardOf> }>({
  async keys({ page }, use) {
    await page.addInitScript(() =>
      addEventListener("pointerdown", () => reportError(new Error("The mouse was used.")), true),
    );
    await use(keyboardOf(page));
  },
});

test.describe(() => {
  test.use({ clis: ["claude", "codex"] });
  test("the first journey works by keyboard", FULL, ({ page, muster, model, keys }) =>
    firstJourney({ page, muster, model }, keys),
  );
});

test(
  "a ticket goes through a combo, a review and a merge by keyboard",
  FULL,
  async ({ page, muster, keys }) => {
    const app = appIn(page, keys);
    const press = (name: string) => keys.press(app.button(name));
    const { sh } = await projectWith(muster, { checks: [{ name: "Tests", command: "test -s refund.ts" }] });
    await muster.addScripted();
    await openApp(page, muster);

    await test.step("the first Tab offers the way past the header", async () => {
      await expect(app.button("Start an agent")).toBeVisible();
      await keys.keys("Tab");
      await expect(app.button("Skip to the screen")).toBeInViewport();
      await keys.keys("Enter", "Tab");
      await expect(app.button("Start an agent")).toBeFocused();
    });

    await test.step("a terminal keeps Tab once it is worked in, and can be left", async () => {
      await press("Open a shell");
      const terminal = page.locator(".terminal-live textarea");
      await expect(terminal).toBeFocused();
      await keys.type("cat -T\na\tb\n");
      await app.expectScreen("Shell", "a^Ib");
      await keys.keys("Control+Shift+Backspace");
      await expect(terminal).not.toBeFocused();
      await keys.tabTo(terminal);
      await keys.keys("Shift+Tab");
      await expect(terminal).not.toBeFocused();
    });

    await test.step("the board", async () => {
      await app.goTo("Board");
      await app.addTicket("Refund orders");
      await keys.advance(app.card("Refund orders", "Backlog"), app.region("Ready"));
      const card = app.card("Refund orders", "Ready").locator(".cover");
      await keys.press(card);
      await keys.press(app.panel().getByRole("button", { name: /^Priority/ }));
      await app.pick("High");
      await keys.press(app.panel().getByLabel("Edit the description"));
      await keys.type("In euros.");
      await keys.keys("Control+Enter");
      await expect(app.panel().getByLabel("Edit the description")).toBeFocused();
      await keys.keys("Escape");
      await expect(card).toBeFocused();
      await expect
        .poll(() => muster.json("ticket", "list"))
        .toMatchObject([{ status: "ready", priority: "high", description: "In euros." }]);
    });

    await test.step("a combo is built, run and approved", async () => {
      await app.goTo("Combos");
      await app.addPreset("Maker", "plain", "[[sh echo 'refund();' > refund.ts]]");
      await press("New combo");
      await keys.fill(page.getByLabel("Combo name"), "Ship");
      await app.dragIntoChain("Maker");
      await app.dragIntoChain("Approval");
      await press("Save");
      await expect(page.getByText("Saved for you")).toBeVisible();
      await keys.expectFocusKept();
      await press("Run…");
      const [ticket] = await muster.json("ticket", "list");
      await keys.fill(app.dialog.getByLabel("Ticket", { exact: true }), ticket.id);
      await app.submit("Run");
      await keys.press(app.region("Needs you").getByRole("link", { name: "Open the run" }));
      await press("Approve");
      await expect(app.region("Trace").locator("header").first()).toContainText("Succeeded");
      await keys.expectFocusKept();
    });

    await test.step("its work is reviewed and merged", async () => {
      await app.goTo("Review");
      await keys.press(page.getByRole("main").getByRole("link", { name: /Refund orders/ }));
      await expect(page.locator(".diff-rows")).toBeFocused();
      await keys.keys("n", "c");
      await keys.type("Which currency?");
      await keys.keys("Control+Enter");
      await expect(page.getByRole("complementary", { name: "Evidence" })).toContainText("Which currency?");
      await press("Commit…");
      await app.submit("Commit");
      await press("Run checks");
      await press("Approve");
      await app.submit("Approve");
      await press("Merge…");
      await app.submit("Merge");
      await expect(app.region("Landing")).toContainText("Merged");
      await keys.expectFocusKept();
      expect(await sh("git show HEAD:refund.ts")).toBe("refund();");

      await expect(app.button("Approve")).toBeHidden();
      await expect(app.region("Verdicts").locator("summary")).toHaveText([/Passed$/, /Approved$/]);
    });
  },
);

test("a wave is planned, confirmed, merged and closed by keyboard", FULL, async ({ page, muster, keys }) => {
  const app = appIn(page, keys);
  const press = (name: string) => keys.press(app.button(name));
  const field = (name: string) => page.locator(".plan-panel").getByLabel(name, { exact: true });
  await muster.addScripted();
  await openApp(page, muster);
  await app.goTo("Waves");
  await press("Blank plan");
  await press("Add a row");
  await keys.type("Store drafts");
  await keys.fill(field("Outcome"), "[[sh echo kept > drafts.txt]]");
  await keys.fill(field("Verify command 1"), "test -f drafts.txt");
  await keys.fill(field("Authorization"), "You may commit.");
  await keys.press(page.getByRole("main").getByRole("button", { name: "Settings", exact: true }));
  await keys.fill(field("Default executor"), "provider plain");
  await keys.fill(field("Combo"), "");
  await press("Confirm…");
  await app.submit("Confirm and start");

  const row = page.getByRole("rowgroup", { name: "Row P1" });
  await expect(row).toContainText("Ready");
  await keys.expectFocusKept();
  await press("Merge…");
  await app.submit("Merge");
  await expect(row).toContainText("Landed");
  await expect(row).toBeFocused();
  await keys.press(page.getByRole("button", { name: /^Close/ }));
  await app.submit("Close the wave");
  await expect(page.getByRole("link", { name: "Carry-over" })).toBeVisible();
  await keys.expectFocusKept();
  expect(await muster.json<Wave[]>("wave", "list")).toMatchObject([{ state: "closed", landed: 1 }]);
});

test("a request becomes a ticket by keyboard", FULL, async ({ page, muster, keys }) => {
  const app = appIn(page, keys);
  const press = (name: string | RegExp) => keys.press(page.getByRole("button", { name }).last());
  const expectFocusIn = (region: string) =>
    expect(app.region(region).and(page.locator(":focus-within"))).toBeVisible();
  await addExtractor(muster, { "": { ...DRAFT, owner: "", questions: ["Who owns this?"] } });
  await openApp(page, muster);
  await app.goTo("Intake");
  await press("New request");
  await keys.fill(app.dialog.getByRole("textbox").first(), SOURCE);
  await keys.fill(app.dialog.getByRole("combobox"), "extractor");
  await app.submit("Add");

  await press(/^Send 1 question/);
  await app.submit("Copy to send myself");
  await expect(app.region("Questions").getByRole("article")).toBeVisible();
  await expectFocusIn("Questions");

  await keys.fill(app.region("Draft").getByRole("textbox", { name: "Owner" }), "Billing team");
  await press(/^Save/);
  await expect(page.getByRole("button", { name: /^Approve version 2/ })).toBeVisible();
  await expectFocusIn("Draft");

  await press(/^(Choose|Change) destination/);
  await app.pick("board");
  await press(/^Approve version 2/);
  const ticket = app.region("Decision").getByRole("link").first();
  await expect(ticket).toBeVisible();
  await expectFocusIn("Decision");

  await keys.press(ticket);
  await keys.press(app.panel().getByRole("link", { name: /^request / }));
  await expect(page.getByRole("heading", { name: DRAFT.title })).toBeVisible();
  expect(page.context().pages()).toHaveLength(1);
});

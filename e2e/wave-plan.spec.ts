import { readFileSync } from "node:fs";
import type { Page } from "@playwright/test";
import type { Wave } from "../shared/wave/wave.ts";
import { appIn } from "./app.ts";
import { press } from "./fixtures/board-test.ts";
import type { Muster } from "./fixtures/muster.ts";
import { projectWith } from "./fixtures/project.ts";
import { addShippedScript } from "./fixtures/shipped-scripts.ts";
import { expect, openApp, test } from "./fixtures/test.ts";

const row = (id: string, ...dependsOn: string[]) => ({
  id,
  title: `Row ${id}`,
  dependsOn,
  goal: { outcome: "It works." },
});

/** The plan editor's parts. */
function plannerIn(page: Page, muster: Muster) {
  const line = (id: string) => page.getByRole("rowgroup", { name: id, exact: true });
  const upload = (text: string) =>
    page
      .getByLabel("Plan file")
      .setInputFiles({ name: "drafts.json", mimeType: "application/json", buffer: Buffer.from(text) });
  return {
    ...appIn(page),
    line,
    upload,
    cell: (id: string, name: string) => line(id).getByLabel(name, { exact: true }),
    field: (name: string) => page.locator(".plan-panel").getByLabel(name, { exact: true }),
    shape: page.getByLabel("Shape"),
    saving: page.getByLabel("Saving"),
    stored: () => muster.json<Wave>("wave", "show", new URL(page.url()).pathname.split("/").at(-1) ?? ""),
  };
}

async function openWaves(page: Page, muster: Muster) {
  addShippedScript(muster);
  await projectWith(muster, { checks: [{ name: "Tests", command: "test -d ." }] });
  await openApp(page, muster);
  await appIn(page).goTo("Waves");
  return plannerIn(page, muster);
}

test("a plan is written by keyboard, confirmed, changed and confirmed again", async ({ page, muster }) => {
  const app = await openWaves(page, muster);
  await app.button("Blank plan").click();
  await app.button("Add a row").click();
  await page.keyboard.type("Store\nShow\nSpare");
  await expect(app.shape).toHaveText("3 rows in parallel");
  await expect(app.line("P1")).toContainText("Its goal has no outcome");

  await test.step("rows that share paths are flagged until one waits for the other", async () => {
    await app.cell("P1", "Owned paths").fill("docs, src");
    await app.cell("P2", "Owned paths").fill("src/list");
    await expect(app.line("P2")).toContainText("Note on P1, P2: They can run side by side");
    await press(page, "Shift+Tab", "Shift+Tab", "Enter");
    await app.pick("P1");
    await expect(app.shape).toHaveText("3 rows in 2 phases");
    await expect(app.line("P2")).not.toContainText("side by side");
    await app.cell("P3", "Row actions").press("Delete");
    await expect(app.shape).toHaveText("2 rows in a chain");
  });

  await test.step("a cycle is refused, and a dependency follows its row's new id and place", async () => {
    await press(page, "ArrowUp", "Tab", "Tab", "Tab", "Enter");
    await app.pick("P2");
    await expect(app.line("P1").getByRole("alert")).toContainText("P1 → P2 → P1");
    await app.cell("P1", "Id").fill("db");
    await press(page, "Enter", "Alt+ArrowDown");
    await expect(page.locator("tbody").last()).toHaveAccessibleName("db");
    await expect(app.cell("P2", "Waits for")).toHaveText("db");
  });

  await test.step("a goal is counted as it is typed, and never cut", async () => {
    await press(page, "Control+Enter");
    await page.keyboard.insertText("x".repeat(4000));
    await expect(app.field("Length of the goal")).toContainText(/4,\d{3} of 4,000, \d+ too many/);
    await app.button("Confirm…").click();
    await expect(app.region("Mend this first")).toContainText("limit of 4,000");
    await expect(app.button("Confirm and start")).toBeDisabled();
    await app.button("Cancel").click();
    await expect(app.field("Outcome")).toHaveValue("x".repeat(4000));
    await app.field("Outcome").fill("Drafts are stored. [[hang]]");
    await app.field("Authorization").selectOption("You may commit.");
    await app.button("Set for all rows").click();
    await app.cell("P2", "Goal").click();
    await page.keyboard.insertText("Drafts are shown. ");
    await app.field("Verify command 1").fill("test -f list");
    await app.button("Show the exact text").click();
  });
  const shown = await app.region("Exact text").textContent();

  await app.button("Confirm…").click();
  await expect(app.region("Verify commands").getByRole("listitem")).toHaveText([
    "test -f listP2",
    "test -d .db",
  ]);
  await expect(app.region("Authorization")).toContainText(
    "Muster commits the work, and pushes nothing.All rows",
  );
  await expect(page.getByLabel("Let pilot merge into main")).not.toBeChecked();
  await app.submit("Confirm and start");
  expect(await app.stored()).toMatchObject({
    isConfirmed: true,
    isMergeAuthorized: false,
    plan: { combo: "Reviewed change" },
    rows: [{ id: "P2", goal: shown }, { id: "db" }],
  });

  await app.view("Plan");
  await expect(app.cell("db", "Deliverable")).not.toBeEditable();
  await app.cell("P2", "Deliverable").fill("Show the drafts");
  await expect(page.getByText("The plan has changed since it was confirmed")).toBeVisible();
  await app.button("Confirm again…").click();
  await page.getByLabel("Let pilot merge").check();
  await app.submit("Confirm and go on");
  expect(await app.stored()).toMatchObject({ isConfirmed: true, isMergeAuthorized: true });

  await app.goTo("Wall");
  for (const width of [1280, 1024]) {
    await page.setViewportSize({ width, height: 700 });
    await expect(app.button("New agent", page.getByRole("banner"))).toBeInViewport({ ratio: 1 });
  }
});

test("no edit is lost to a failed save, a reload or another tab @full", async ({ page, context, muster }) => {
  const app = await openWaves(page, muster);
  await app.upload(JSON.stringify({ rows: [row("A"), row("B")] }));
  await expect(app.shape).toHaveText("2 rows in parallel");
  const second = await context.newPage();
  await second.goto(page.url());
  const other = plannerIn(second, muster);
  await expect(other.saving).toHaveText("Saved");

  await page.route("**/plan", (route) => route.abort());
  await app.field("Outcome").fill("Mine.");
  await expect(app.saving).toHaveText("Not saved");
  await app.field("Context").fill("Typed just before the reload.");
  await page.reload();
  await expect(app.field("Context")).toHaveValue("Typed just before the reload.");
  await expect(app.saving).toHaveText("Not saved");

  await other.field("Outcome").fill("Theirs.");
  await expect(app.field("Outcome")).toHaveValue("Theirs.\n\nMine.");
  await page.unroute("**/plan");
  await app.field("Stop").fill("Never.");
  await expect(other.field("Stop")).toHaveValue("Never.");
  await expect(other.field("Context")).toHaveValue("Typed just before the reload.");

  await test.step("undo takes back only this tab's edit", async () => {
    await other.cell("B", "Deliverable").fill("Renamed elsewhere");
    await expect(app.cell("B", "Deliverable")).toHaveValue("Renamed elsewhere");
    await press(page, "Control+z");
    await expect(app.field("Stop")).toHaveValue("");
    await expect(app.saving).toHaveText("Saved");
    expect((await app.stored()).plan.rows).toMatchObject([
      { goal: { outcome: "Theirs.\n\nMine." } },
      { title: "Renamed elsewhere" },
    ]);
  });

  await test.step("a plan that changes while it is being read cannot be confirmed unseen", async () => {
    await page.goto(`${page.url()}?confirm`);
    await expect(app.region("Verify commands")).toContainText("test -d .");
    await other.field("Verify command 1").fill("echo \u202eunseen");
    await expect(app.button("Confirm and start")).toBeDisabled();
    await app.button("Show the new plan").click();
    await expect(app.dialog).toContainText("echo ‹U+202E›unseen");
  });
});

test("a plan comes from tickets or a file, gets a second opinion, and is downloaded and deleted @full", async ({
  page,
  muster,
}) => {
  const app = await openWaves(page, muster);
  await app.upload("{ rows: [{ id: 1 }] }");
  await expect(page.getByRole("alert")).toContainText("drafts.json is not valid");

  const first = await muster.json<{ id: string }>("ticket", "add", "Store drafts", "--description", "Kept.");
  await muster.json("ticket", "add", "Show drafts", "--description", "Shown.", "--depends-on", first.id);
  await app.goTo("Board");
  for (const title of ["Store drafts", "Show drafts"])
    await app.card(title).click({ modifiers: ["Control"] });
  await app.button("Plan a wave").click();
  await expect(app.shape).toHaveText("2 rows in a chain");

  await app.button("Decisions").click();
  await app.button("Add a decision").click();
  await page.keyboard.type("Where?");
  await app.field("Answer").fill("In SQLite.");
  await app.button("For all rows").click();
  await app.pick("Show drafts");
  await app.button("Graph").click();
  await app.region("Graph").getByRole("button", { name: "Show drafts" }).click();
  await app.button("Second opinion").click();
  await expect(app.region("Second opinion")).toContainText("refund.txt: No lock");
  await expect(app.region("Second opinion")).toContainText("Disputed.");
  const { plan, rows } = await app.stored();
  expect(rows.filter(({ goal }) => goal.includes("In SQLite."))).toMatchObject([{ title: "Show drafts" }]);

  const download = page.waitForEvent("download");
  await app.choose(app.button("More"), "Download as a file");
  const text = readFileSync(await (await download).path(), "utf8");
  expect(JSON.parse(text)).toEqual(plan);
  await app.field("Context").fill("More");
  await expect(app.region("Second opinion")).toContainText("Of an earlier version");
  const address = page.url();
  await app.choose(app.button("More"), "Delete the draft");
  await app.submit("Delete");
  await expect(page.getByRole("heading", { name: "No waves yet" })).toBeVisible();
  await page.goto(address);
  await page.getByRole("link", { name: "All waves" }).click();

  const dataTransfer = await page.evaluateHandle(
    (saved) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([saved], "plan.json"));
      return transfer;
    },
    `\ufeff${text.replaceAll("\n", "\r\n")}`,
  );
  await app.region("Waves").dispatchEvent("drop", { dataTransfer });
  await expect(app.shape).toHaveText("2 rows in a chain");
  expect((await app.stored()).plan).toEqual(plan);
});

test("a plan of 200 rows is edited, dragged and drawn, and takes no further row @full", async ({
  page,
  muster,
}) => {
  const app = await openWaves(page, muster);
  const ids = Array.from({ length: 200 }, (_, at) => `P${at + 1}`);
  // Each row waits for all ten of the phase before.
  const rows = ids.map((id, at) => row(id, ...ids.slice(0, at - (at % 10)).slice(-10)));
  await app.upload(JSON.stringify({ rows }));
  await expect(app.shape).toHaveText("200 rows in 20 phases");
  await app.cell("P1", "Row actions").dragTo(app.line("P3"));
  await expect(page.locator("tbody").nth(2)).toHaveAccessibleName("P1");
  await app.button("Add a row").click();
  await expect(page.getByRole("alert")).toContainText("at most 200 rows");
  await app.cell("P200", "Row actions").press("Delete");
  await expect(app.shape).toHaveText("199 rows in 20 phases");
  await app.button("Graph").click();
  await expect(app.region("Graph")).toContainText("rows nearest to P199, of 199");
});

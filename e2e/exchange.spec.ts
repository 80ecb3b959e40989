import { cpSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { appIn } from "./app.ts";
import { CHECKOUT, writeFiles } from "./fixtures/files.ts";
import { expect, openApp, test } from "./fixtures/test.ts";

const samples = join(CHECKOUT, "server/exchange/samples");

test("the project's AuricIDE board is offered, previewed, imported and exported", async ({
  page,
  muster,
}) => {
  const app = appIn(page);
  cpSync(join(samples, "auric.db"), join(muster.project, ".auric/project.db"));
  await openApp(page, muster);
  await app.goTo("Board");
  await app.button("Preview the import").click();
  await expect(app.dialog).toContainText("15 tickets, 2 goals");
  expect(await muster.json("ticket", "list")).toEqual([]);
  await app.submit("Import");
  await app.submit("Done");
  await expect(app.card("Print a recipe on one page")).toBeVisible();
  await expect(app.button("Preview the import")).toBeHidden();

  const download = page.waitForEvent("download");
  await app.choose(app.button("Import or export"), "Export everything as JSON");
  expect(readFileSync(await (await download).path(), "utf8")).toBe(
    `${(await muster.run(["export"])).stdout}\n`,
  );
});

test("a sheet's dates and columns are settled in the preview", { tag: "@full" }, async ({ page, muster }) => {
  const app = appIn(page);
  writeFiles(muster.root, { "plan.csv": "Task;Due;Who\n<b>Cart</b>;01/02/2026;dev-a\n" });
  await openApp(page, muster);
  await app.goTo("Board");
  const chooser = page.waitForEvent("filechooser");
  await app.choose(app.button("Import or export"), "Import a file");
  await (await chooser).setFiles(join(muster.root, "plan.csv"));
  await expect(app.dialog).toContainText("could have the day or the month first");
  await expect(app.button("Import", app.dialog)).toBeDisabled();
  await app.submit("Import", { Dates: "day-first", Who: "assignee" });
  expect(await muster.json("ticket", "list")).toMatchObject([
    { title: "<b>Cart</b>", dueDate: "2026-02-01", assignee: "dev-a" },
  ]);
});

test("a deleted record is restored from the page, and is empty only by choice", { tag: "@full" }, async ({
  page,
  muster,
}) => {
  const app = appIn(page);
  const deleteRecord = () => rmSync(join(muster.project, ".muster"), { recursive: true });
  await muster.json("ticket", "add", "Fix login");
  await openApp(page, muster);
  await app.goTo("Board");
  await expect(app.card("Fix login")).toBeVisible();

  deleteRecord();
  await expect(page.getByText(/Backup from .* with 1 ticket/)).toBeVisible();
  await expect(app.region("Needs you")).toContainText("Unknown until the record is back");
  await app.button("Restore the backup").click();
  await expect(app.card("Fix login")).toBeVisible();
  await muster.json("ticket", "add", "Seen live");
  await expect(app.card("Seen live")).toBeVisible();

  deleteRecord();
  await app.button("Start empty…").click();
  await app.submit("Start empty");
  await expect(app.button("Import or export")).toBeVisible();
  await expect(app.card("Fix login")).toBeHidden();
  expect(await muster.json("restore", "--list")).toMatchObject([{ tickets: 0 }, { tickets: 2 }]);
});

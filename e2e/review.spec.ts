import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import type { Agent } from "../shared/agent.ts";
import { press } from "./fixtures/board-test.ts";
import { writeFiles } from "./fixtures/files.ts";
import { projectWith } from "./fixtures/project.ts";
import { expect, openApp, test } from "./fixtures/test.ts";

const numbered = (count: number, line: (number: number) => string) =>
  Array.from({ length: count }, (_, at) => `${line(at + 1)}\n`).join("");

function partsOf(page: Page) {
  const diff = page.getByRole("region", { name: "Diff" });
  return {
    diff,
    line: (text: string) => diff.locator(".diff-row").filter({ has: page.getByText(text, { exact: true }) }),
    head: (path: string) => diff.locator(`.diff-row [data-path="${path}"]`),
    cursor: diff.locator("[aria-current]"),
    field: diff.getByRole("textbox", { name: "Comment" }),
    dialog: page.getByRole("dialog"),
    button: (name: string) => page.getByRole("button", { name, exact: true }),
    /** The page reads the files again when its window gets the focus. */
    comeBack: () => page.evaluate(() => dispatchEvent(new Event("focus"))),
  };
}

test("a person reads a live diff, comments, rejects and approves", async ({ page, muster }) => {
  const { diff, line, head, cursor, field, dialog, button, comeBack } = partsOf(page);
  const { sh } = await projectWith(muster, {});
  writeFiles(muster.project, { "cart.ts": numbered(60, (at) => `const item${at} = ${at};`) });
  await sh("git add cart.ts; git commit -qm Cart");
  await muster.addScripted();
  const ticket = await muster.json<{ id: string }>("ticket", "add", "Refunds", "--criterion", "Cents add up");
  const start = ["--provider", "scripted", "--worktree", "--ticket", ticket.id, "[[say ready]]"];
  const { cwd } = await muster.json<Agent>(
    "agent",
    "wait",
    (await muster.json<Agent>("agent", "start", ...start)).id,
  );
  const refunds = numbered(300, (at) => `refund(${at});`);
  writeFiles(cwd, { "refund.ts": refunds });
  await sh("sed -i.old 's/item30 =/price30 =/' cart.ts; rm cart.ts.old", cwd);

  const other = await muster.json<Agent>(
    "agent",
    "start",
    "--provider",
    "scripted",
    "--worktree",
    "[[sh echo >>cart.ts]]",
  );
  await muster.json("agent", "wait", other.id);

  await openApp(page, muster);
  await page.getByRole("link", { name: "Review", exact: true }).click();
  await page
    .getByRole("region", { name: "Worktrees" })
    .getByRole("link", { name: /Refunds/ })
    .click();
  await expect(page.getByRole("region", { name: "Ticket" })).toContainText("Cents add up");
  await expect(diff.locator(".diff-word")).toHaveText(["item30", "price30"]);
  await expect(line("const price30 = 30;").getByText("const")).toHaveAttribute("style", /color/);

  await expect(head("cart.ts")).toContainText("Overlap");
  await expect(page.getByRole("region", { name: "Landing" })).toContainText("Overlap");

  await test.step("a split diff takes the room of the agents and the files", async () => {
    const agents = page.getByRole("complementary", { name: "Agents" });
    await press(page, "s");
    await expect(agents).toBeHidden();
    await expect.poll(async () => (await diff.boundingBox())?.width).toBeGreaterThan(950);
    await press(page, "s", "b");
    await expect(agents).toBeVisible();
  });

  await test.step("context expands, and a viewed mark falls when its file changes", async () => {
    await button("Show the 20 lines before").click();
    await expect(line("const item7 = 7;")).toBeVisible();
    await press(page, "v");
    await expect(head("cart.ts").getByLabel("Viewed")).toBeChecked();
    await expect(line("const price30 = 30;")).toBeHidden();
    await sh("echo '// more' >>cart.ts", cwd);
    await expect(head("cart.ts")).toContainText("Changed since viewed");
  });

  await test.step("an edit above moves neither the reader's place nor a half-typed comment", async () => {
    await page.goto(`${page.url()}&file=refund.ts&line=200`);
    await expect(cursor).toHaveText("refund(200);");
    await press(page, "Shift+ArrowDown", "c");
    await expect(field).toBeFocused();
    await page.keyboard.type("Use ");
    const before = await line("refund(200);").boundingBox();
    writeFiles(cwd, { "refund.ts": numbered(40, (at) => `// note ${at}`) + refunds });
    await comeBack();
    await expect(line("refund(200);").locator("[data-number='240']")).toBeVisible();
    await expect.poll(() => line("refund(200);").boundingBox()).toEqual(before);
    await expect(field).toBeFocused();
    await page.keyboard.type("cents");
    await expect(field).toHaveValue("Use cents");
    await press(page, "Control+Enter");
    await expect(diff.getByRole("article")).toContainText("Lines 240 to 241");
  });

  await test.step("a rejection gives the agent its reason and the comments", async () => {
    const told = join(muster.root, "told");
    await button("Reject").click();
    await dialog.getByLabel("Why?").fill(`It rounds twice [[save ${told}]]`);
    await expect(dialog.getByLabel("Send the reason and 1 comment")).toBeChecked();
    await press(page, "Control+Enter");
    await expect(dialog).toBeHidden();
    await expect
      .poll(() => (existsSync(told) ? readFileSync(told, "utf8") : ""))
      .toMatch(/It rounds twice.*"refund.ts", lines 240 to 241.*refund\(200\);\srefund\(201\);.*Use cents/s);
    await expect(diff.getByRole("article").getByText("Sent", { exact: true })).toBeVisible();
    await expect(page.getByRole("region", { name: "Ticket" })).toContainText("Rejected approaches");
  });

  await test.step("code that changes under the dialog is not approved", async () => {
    await button("Approve").click();
    await expect(dialog).toContainText("Not marked as viewed: 2 of 2 files");
    writeFiles(cwd, { "refund.ts": "refundInCents();\n" });
    await dialog.getByRole("button", { name: "Approve" }).click();
    await expect(dialog.getByRole("alert")).toContainText("the code has changed");
    await press(page, "Escape");
    await expect(page.getByRole("button", { name: "Use cents outdated" })).toBeVisible();
    await button("Approve").click();
    await dialog.getByRole("button", { name: "Approve" }).click();
    await expect(page.getByRole("status").filter({ hasText: /^Approved$/ })).toBeVisible();
  });
});

test("a long diff is filtered, searched, split and opened anywhere @full", async ({ page, muster }) => {
  const { diff, line, cursor, field, dialog, button, head } = partsOf(page);
  const { sh, branch } = await projectWith(muster, {});
  writeFiles(muster.project, { "kept.txt": numbered(99, (at) => `kept ${at}`), "old.txt": "one\ntwo\n" });
  await sh("git add kept.txt old.txt; git commit -qm Keep");
  await branch("other", "echo other >other.txt");
  const pixel = "R0lGODlhAQABAAAAACH5BAEKAAEALAAAAAABAAEAAAICTAEAOw==";
  await branch(
    "long",
    `echo ${pixel} | base64 -d >a.gif; echo end >>kept.txt; rm old.txt; seq -f 'row %g' 50000 >rows.txt`,
  );

  await openApp(page, muster);
  await page.getByRole("link", { name: "Review", exact: true }).click();
  await page.getByLabel("What to review").fill("nowhere");
  await press(page, "Enter");
  await expect(page.getByRole("alert")).toContainText('"nowhere" is no branch here');
  await page.getByLabel("What to review").fill("long");
  await press(page, "Enter");
  await expect(diff).toContainText("After: 1 × 1");
  expect(await diff.locator(".diff-row").count()).toBeLessThan(150);
  const address = page.url();

  await press(page, "Control+f");
  await page.keyboard.type("row 4321");
  await press(page, "Enter");
  await expect(page.getByRole("search")).toContainText("2 of 11 lines");
  await expect(cursor).toHaveText("row 43210");
  await press(page, "Escape", "s");
  await expect(line("row 43210").locator(".diff-half")).toHaveCount(2);
  await expect(line("row 43210")).toBeInViewport();

  await press(page, "/");
  await page.keyboard.type("kept");
  await expect(page.getByRole("navigation", { name: "Files" }).getByRole("button")).toHaveText(["Mkept.txt"]);
  await expect(head("kept.txt")).toBeInViewport();

  await page.goto(`${address}&file=kept.txt&line=40`);
  await expect(cursor).toContainText("kept 40");
  const number = (at: number) => line(`kept ${at}`).locator(".diff-number").last();
  await number(38).dragTo(number(40));
  await line("kept 40").getByRole("button", { name: "Comment" }).click();
  await field.fill("Half a thought");
  await page.goto(`${address}&file=kept.txt&line=40`);
  await expect(field).toHaveValue("Half a thought");
  await button("Add comment").click();
  await button("Delete the comment").click();
  await expect(diff.getByRole("article")).toBeHidden();
  await button("Undo").click();
  await expect(diff.getByRole("article")).toContainText("Half a thought");

  await page.goto(`${address}&file=old.txt&line=2`);
  await expect(cursor).toHaveText("two");
  await page.goto(`${address}&file=README.md&line=3`);
  await expect(dialog.locator(".selected")).toHaveText("The API of a small shop.");
  await press(page, "Escape");

  await page.getByTitle("Change the base").click();
  await dialog.getByLabel("Base branch").fill("long");
  await press(page, "Enter");
  await expect(page.getByText("0 of 0 files viewed")).toBeVisible();
  await expect(diff).toContainText(
    /files that have left the diff.*kept.txt, lines 38 to 40.*Outdated.*kept 40/s,
  );
});

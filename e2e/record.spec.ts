import { press, test } from "./fixtures/board-test.ts";
import { expect } from "./fixtures/test.ts";

const edit = (page, field) => page.getByRole("group", { name: `Edit the ${field}` });
const field = (page, name) => page.getByRole("textbox", { name, exact: true });

async function add(page, label, ...texts) {
  await field(page, label).focus();
  await page.keyboard.type(texts.map((text) => `${text}\n`).join(""));
}

test("a ticket's text stays text", async ({ page, muster, app, record }) => {
  const title = '<img src=x onerror="alert(1)">';
  const description = `**bold** <script>alert(1)</script> [run](javascript:alert(1)) [file](file:///etc/hosts) ![pixel](${muster.origin}/pixel.png)`;
  await record.ticket(title, { description, labels: [title], criteria: [title] });
  await page.getByRole("link", { name: title }).click();
  const panel = app.panel();
  await expect(panel.getByRole("heading", { level: 1 })).toHaveText(title);
  await expect(panel.locator("strong")).toHaveText("bold");
  await expect(panel).toContainText("<script>alert(1)</script>");
  await expect(page.locator("main :is(img, script)")).toHaveCount(0);
  const links = await panel
    .locator(".markdown a[href]")
    .evaluateAll((all) => all.map(({ href, target }) => [href, target]));
  expect(links).toEqual([[`${muster.origin}/pixel.png`, "_blank"]]);
});

test("the panel edits every part of a ticket", { tag: "@full" }, async ({ page, app, record }) => {
  const ticket = await record.ticket("Refunds");
  const other = await record.ticket("Receipts", { dependsOn: [ticket.id] });
  const schema = await record.ticket("Schema");
  await expect(app.card("Schema")).toBeVisible();
  await press(page, "ArrowDown", "Enter");
  await edit(page, "title").press("Enter");
  await field(page, "Title").fill("Partial refunds");
  await press(page, "Enter");
  await add(page, "Add a criterion", "Sums match", "Twice is once", "Audited");
  await expect(edit(page, "criterion")).toHaveCount(3);
  await edit(page, "criterion").nth(1).click();
  await field(page, "Criterion").fill("A retry refunds once");
  await add(page, "Add a path", "src/refunds/**");
  await add(page, "Add a test case", "Refunds half");
  await page.getByLabel("Due date").fill("2030-02-03");
  await app.button("Not run").click();
  await app.pick("passed");

  await app.button("Add a dependency").click();
  await app.pick("Receipts");
  await expect(page.getByRole("alert")).toContainText(new RegExp(`cycle.*${other.id.slice(0, 4)}`));
  await app.button("Add a dependency").click();
  await app.pick("Schema");

  await app.button("Add a decision").click();
  await app.submit("Add", { Title: "Floats for money", Reason: "They round", Kind: "rejected" });
  await app.button("Make a requirement").click();
  await expect(app.region("Requirements that apply")).toContainText("Floats for money");
  await edit(page, "new comment").click();
  await page.keyboard.type("Ask **finance**");
  await press(page, "Control+Enter");
  await expect(app.region("Comments").locator("strong")).toHaveText("finance");

  await expect(app.region("History")).toContainText("You edited the title");
  expect(await record.call("GET", `/tickets/${ticket.id}/context`)).toMatchObject({
    title: "Partial refunds",
    criteria: ["Sums match", "A retry refunds once", "Audited"],
    paths: ["src/refunds/**"],
    dueDate: "2030-02-03",
    dependsOn: [schema.id],
    testCases: [{ title: "Refunds half", result: "passed" }],
    rejectedApproaches: [{ title: "Floats for money", reason: "They round" }],
    proposals: [],
  });
});

test("typing outlasts an agent's write and a reload, and both texts are kept", { tag: "@full" }, async ({
  page,
  muster,
  app,
  record,
}) => {
  const { id } = await record.ticket("Refunds", { description: "first", criteria: ["a", "b"] });
  await app.card("Refunds").click();
  await edit(page, "criterion").last().click();
  await field(page, "Criterion").fill("mine");
  await record.change({ id }, { criteria: ["a", "theirs"] });
  await expect(edit(page, "criterion")).toHaveText(["a", "theirs"]);
  await page.keyboard.type(" too\n");
  await expect(edit(page, "criterion")).toHaveText(["a", "theirs", "mine too"]);

  await edit(page, "description").click();
  await field(page, "Description").fill("my");
  const agent = await muster.mcp();
  await agent.callTool({
    name: "update_ticket",
    arguments: { id, name: "Partial refunds", description: "theirs" },
  });
  await expect(page.getByText("Changed meanwhile")).toBeVisible();
  await page.keyboard.type(" text");
  await page.reload();
  await expect(field(page, "Description")).toHaveValue("my text");
  await app.button("Save").click();

  await expect(app.region("Conflict").locator(".listing")).toHaveText(["theirs", "my text"]);
  await expect(app.card("Partial refunds")).toContainText("1 conflict");
  expect(await record.read({ id })).toMatchObject({ description: "theirs" });
  await app.button("Replace with this").click();
  await expect(edit(page, "description")).toHaveText("my text");
  expect(await record.read({ id })).toMatchObject({ title: "Partial refunds", description: "my text" });
});

test("goals count their tickets, and requirements show which lack a passing test case", {
  tag: "@full",
}, async ({ page, app, record }) => {
  await press(page, "3");
  await add(page, "Add a goal", "Self-serve");
  await page.getByRole("link", { name: "Self-serve" }).click();
  await add(page, "Add a sub-goal", "Refunds");
  await app.panel("Goal").getByRole("link", { name: "Refunds" }).click();
  await expect(app.panel("Goal").getByRole("heading", { level: 1 })).toHaveText("Refunds");
  await add(page, "Add a ticket", "Route", "Mail");
  await expect(app.region("Tickets").getByRole("listitem")).toHaveCount(2);
  const [route] = await record.call("GET", "/tickets/search?q=Route");
  await record.change({ id: route }, { status: "done" });
  await expect(app.region("Goals").getByRole("article")).toHaveText([
    /Self-serve.*1 of 2 done/,
    /Refunds.*1 of 2 done/,
  ]);

  await app.view("Requirements");
  await add(page, "Add a requirement", "Audited", "Idempotent");
  const rows = app.region("Requirements").getByRole("article");
  await expect(rows).toHaveText([/Audited.*No test case/, /Idempotent.*No test case/]);
  await page.getByLabel("Only those with no passing test case").check();
  await rows.first().click();
  await add(page, "Add a test case", "Writes a log line");
  await expect(rows.first()).toContainText("No passing test case");
  await app.button("Not run").click();
  await app.pick("passed");
  await expect(rows).toHaveText([/Idempotent/]);
});

test("the graph reads from left to right, and shows a part of a long chain", { tag: "@full" }, async ({
  app,
  record,
}) => {
  let last = null;
  for (let step = 0; step < 50; step++)
    last = await record.ticket(`step ${step}.`, { dependsOn: last ? [last.id] : [] });
  await app.view("Graph");
  const node = (step) => app.region("Dependencies").getByRole("link", { name: `step ${step}.` });
  await expect(app.region("Dependencies")).toContainText("of 50 that are connected");
  expect((await node(0).boundingBox()).x).toBeLessThan((await node(1).boundingBox()).x);
  await expect(node(49)).toHaveCount(0);
  await node(39).click();
  await expect(node(49)).toHaveCount(1);
  await expect(node(39)).toBeInViewport();
});

test("an agent's proposals wait under Needs you, until a person accepts or rejects them", {
  tag: "@full",
}, async ({ page, muster, app, record }) => {
  const { id } = await record.ticket("Refunds", { criteria: ["Sums match"] });
  const agent = await muster.mcp();
  await agent.callTool({
    name: "update_ticket",
    arguments: { id, criteria: ["Sums nearly match"], reason: "Cents round." },
  });
  await agent.callTool({ name: "create_requirement", arguments: { title: "Use integers" } });
  await expect(app.card("Refunds")).toContainText("1 proposal");

  await app.region("Needs you").getByTitle("Refunds", { exact: true }).click();
  await expect(app.region("Proposal")).toContainText("Cents round.");
  await expect(app.region("Proposal").locator(".listing")).toHaveText(["Sums match", "Sums nearly match"]);
  await app.button("Reject").click();
  await expect(app.card("Refunds")).not.toContainText("proposal");
  expect(await record.read({ id })).toMatchObject({ criteria: ["Sums match"] });

  await app.region("Needs you").getByTitle("Use integers").click();
  await app.button("Accept").click();
  await expect(app.region("Needs you")).toContainText("Nothing right now");
  await app.view("Requirements");
  await expect(page.getByRole("link", { name: "Use integers" })).toBeVisible();
});

test("a task list in a description shows its ticks", { tag: "@full" }, async ({ app, record }) => {
  await record.ticket("Refunds", { description: "- [x] Route\n- [ ] **Mail**\n- `[ ] code`" });
  await app.card("Refunds").click();
  const tasks = app.panel().locator(".markdown li");
  await expect(tasks).toHaveText(["Route", "Mail", "[ ] code"]);
  await expect(tasks.locator("input:checked")).toHaveCount(1);
  await expect(tasks.locator("input")).toHaveCount(2);
});

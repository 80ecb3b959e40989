import { press, test } from "./fixtures/board-test.ts";
import { writeFiles } from "./fixtures/files.ts";
import { expect } from "./fixtures/test.ts";

const cardTitles = (page) => page.locator("article > .cover");

test("cards keep the order that mouse and keys give them", async ({ page, app, record }) => {
  await app.button("Add to Backlog").click();
  await page.keyboard.type("one\ntwo\nthree\n");
  await expect(app.titles("Backlog")).toHaveText(["one", "two", "three"]);
  await press(page, "Escape");
  await app.card("three").dragTo(app.card("one"), { targetPosition: { x: 40, y: 4 } });
  await expect(app.titles("Backlog")).toHaveText(["three", "one", "two"]);
  await expect(app.panel()).toBeHidden();

  await press(page, "Shift+ArrowDown");
  await expect(app.titles("Backlog")).toHaveText(["one", "three", "two"]);
  await expect(page.getByRole("link", { name: "three" })).toBeFocused();
  await press(page, "Shift+ArrowRight", "ArrowLeft", "Shift+End");
  await expect(app.titles("Ready")).toHaveText(["three"]);
  await expect(app.titles("Backlog")).toHaveText(["two", "one"]);
  await expect
    .poll(async () => (await record.call("GET", "/tickets/search?q=")).map((id) => id.slice(0, 4)))
    .toEqual(await page.locator("article .id").allTextContents());
  await page.reload();
  await expect(app.titles("Backlog")).toHaveText(["two", "one"]);

  await press(page, "ArrowDown", "m");
  await app.pick("review");
  await expect(app.card("two", "In review").getByRole("link")).toBeFocused();
});

test("a move shows before the server answers, and goes back if that refuses", async ({
  page,
  app,
  record,
}) => {
  await record.ticket("one");
  const asked = page.waitForRequest((request) => request.method() === "PATCH");
  let held = null;
  await page.route("**/tickets/*", (route) => {
    held = route;
  });
  await app.card("one").dragTo(app.region("Ready"));
  await expect(app.titles("Ready")).toHaveText(["one"]);
  await asked;
  await expect.poll(() => held !== null).toBe(true);
  await held.abort();
  await expect(app.titles("Backlog")).toHaveText(["one"]);
  await expect(page.getByRole("alert")).toContainText("not running");
});

test.describe("with a finger", () => {
  test.use({ hasTouch: true });

  test("a held card drags, and a swipe scrolls", { tag: "@full" }, async ({ page, context, app, record }) => {
    for (let count = 0; count < 40; count++) await record.ticket(`card ${count}`);
    const chromium = await context.newCDPSession(page);
    const touch = (type, ...touchPoints) => chromium.send("Input.dispatchTouchEvent", { type, touchPoints });
    async function middleOf(locator) {
      const { x, y, width, height } = await locator.boundingBox();
      return { x: x + width / 2, y: y + height / 2 };
    }
    async function slide(from, to) {
      for (let step = 1; step <= 8; step++)
        await touch("touchMove", {
          x: from.x + ((to.x - from.x) * step) / 8,
          y: from.y + ((to.y - from.y) * step) / 8,
        });
    }
    await expect(app.region("Backlog")).toContainText("Backlog40");

    const start = await middleOf(app.card("card 1"));
    const foot = { x: start.x, y: page.viewportSize().height - 14 };
    await touch("touchStart", start);
    await expect(page.locator(".ghost")).toBeVisible();
    // At the column's edge the list scrolls, and takes the held card off the page.
    await slide(start, foot);
    await expect(app.card("card 1")).toHaveCount(0);
    await slide(foot, await middleOf(app.region("In review")));
    await touch("touchEnd");
    await expect(app.titles("In review")).toHaveText(["card 1"]);

    const list = app.region("Backlog").locator(".cards");
    const scrolled = await list.evaluate(({ scrollTop }) => scrollTop);
    const swiped = { x: start.x, y: start.y + 40 };
    // Sent together, so that a busy machine cannot make a hold of it.
    await Promise.all([touch("touchStart", start), touch("touchMove", swiped)]);
    await slide(swiped, foot);
    await touch("touchEnd");
    await expect.poll(() => list.evaluate(({ scrollTop }) => scrollTop)).toBeLessThan(scrolled);
    await app.card("card 1").tap();
    await expect(app.panel()).toContainText("You moved it to In review");
  });
});

test("several cards change, move and are deleted together", { tag: "@full" }, async ({
  page,
  app,
  record,
}) => {
  const one = await record.ticket("one", { labels: ["old"] });
  await record.ticket("two");
  const three = await record.ticket("three");
  await app.card("three").click({ modifiers: ["Control"] });
  await press(page, "ArrowUp", "ArrowUp", "x");
  const bar = page.getByRole("toolbar", { name: "Selection" });
  await expect(bar).toContainText("2 selected");

  for (const [key, text] of Object.entries({ p: "crit", l: "api", e: "Payments" })) {
    await press(page, key);
    await app.pick(text);
  }
  await expect(app.card("three")).toContainText("Payments");
  await app.card("three").dragTo(app.region("Ready"));
  await expect(app.titles("Ready")).toHaveText(["one", "three"]);
  await expect
    .poll(() => record.read(one))
    .toMatchObject({ status: "ready", priority: "critical", labels: ["old", "api"] });
  expect(await record.read(three)).toMatchObject({ status: "ready", labels: ["api"] });

  await app.button("Delete", bar).click();
  await expect(cardTitles(page)).toHaveText(["two"]);
  await app.button("Undo").click();
  await expect(app.titles("Ready")).toHaveText(["one", "three"]);

  await press(page, "Escape");
  await app.card("two").getByRole("link").focus();
  await press(page, "Delete");
  await expect(page.getByText("Deleted “two”")).toBeVisible();
  await page.reload();
  await app.view("Deleted");
  await app.button("Restore").click();
  await expect(page.getByText("Nothing is deleted")).toBeVisible();
  await page.goBack();
  await expect(app.titles("Backlog")).toHaveText(["two"]);
});

test("search, filters and swimlanes live in the address", { tag: "@full" }, async ({ page, app, record }) => {
  const epic = await record.item("epic", "Payments");
  const goal = await record.item("goal", "Self-serve");
  const part = await record.item("goal", "Refunds", { parent: goal.id });
  const first = await record.ticket("first", { epic: epic.id, description: "An idempotency key" });
  const second = await record.ticket("second", { dependsOn: [first.id], labels: ["api"], assignee: "ops" });
  await record.ticket("third", { goal: part.id, priority: "high", labels: ["api"] });
  await expect(app.card("second")).toContainText(`Waits for ${first.id.slice(0, 4)}`);

  const filters = {
    Blocked: ["second"],
    api: ["second", "third"],
    High: ["third"],
    Payments: ["first"],
    "Self-serve": ["third"],
    ops: ["second"],
  };
  for (const [name, titles] of Object.entries(filters)) {
    await press(page, "f");
    await app.pick(name);
    await expect(cardTitles(page), name).toHaveText(titles);
    await page.goBack();
    await expect(cardTitles(page)).toHaveCount(3);
  }

  await press(page, "/");
  await page.keyboard.type("IDEMPOT");
  await expect(cardTitles(page)).toHaveText(["first"]);
  await page.reload();
  await expect(cardTitles(page)).toHaveText(["first"]);
  await page.goBack();
  await expect(page.getByRole("searchbox")).toHaveValue("");

  await press(page, "d");
  await app.pick("epic");
  await expect(app.button("No epic")).toBeVisible();
  await app.card("second").dragTo(page.locator(`[data-lane="${epic.id}"][data-status=ready]`));
  await expect.poll(() => record.read(second)).toMatchObject({ epic: epic.id, status: "ready" });
  await page.reload();
  await app.button("Payments").click();
  await expect(cardTitles(page)).toHaveText(["third"]);
});

test("a start needs a go-ahead when the ticket is blocked or its paths are taken", { tag: "@full" }, async ({
  page,
  muster,
  app,
  record,
}) => {
  await muster.addScripted();
  const schema = await record.ticket("Schema", { status: "ready", paths: ["src/db"] });
  await record.ticket("Route", { status: "ready", paths: ["src/db/refunds.ts"], dependsOn: [schema.id] });
  await app.button("Start", app.card("Schema")).click();
  await app.submit("Start", { Provider: "scripted", Prompt: "[[ask Which table?]]" });
  await app.expectScreen("Schema", "Which table?");

  await page.getByRole("link", { name: `Ticket ${schema.id.slice(0, 4)}` }).click();
  await expect(app.card("Schema", "In progress")).toContainText("Needs input");
  await expect(app.panel().getByRole("region", { name: "Runs and agents" })).toContainText("Needs input");
  await press(page, "t");
  await expect(page).toHaveURL(/wall/);

  await app.goTo("Board");
  await app.button("Start", app.card("Route")).click();
  await expect(app.region("Go-ahead")).toContainText(/It waits for .*Schema.*is at work on src\/db/);
  await expect(app.button("Start", app.dialog)).toBeDisabled();
  await page.getByLabel("Start anyway").check();
  await app.submit("Start", { Prompt: "[[say Going ahead]] [[exit 1]]" });
  await app.expectScreen("Route", "Going ahead");
  await app.goTo("Board");
  await expect(app.card("Route", "Ready")).toContainText("exit 1");

  const steps = [{ kind: "agent", name: "Build", provider: "scripted", prompt: "[[hang]]" }];
  writeFiles(muster.home, { "combos/Feature.json": { name: "Feature", steps } });
  await app.card("Route").click({ button: "right" });
  await app.pick("combo");
  await page.getByLabel("Start anyway").check();
  await app.submit("Run");
  await expect(page).toHaveURL(/wall/);
  await app.goTo("Board");
  await expect(app.card("Route", "In progress")).toContainText("Feature, 1 of 1");

  await app.card("Schema").dragTo(app.region("Done"));
  await expect(app.card("Schema", "Done")).toContainText("Passed by you");
  await expect(app.card("Route")).not.toContainText("Waits for");

  await app.card("Route").dragTo(app.region("Ready"));
  await expect(page.getByRole("status").filter({ hasText: "“Feature” is still running" })).toBeVisible();
  await app.button("Stop it").click();
  await expect.poll(() => muster.json("run", "list")).toMatchObject([{ state: "stopped" }]);
});

test("a card names the live work that shares its paths", { tag: "@full" }, async ({ app, record }) => {
  const schema = await record.ticket("Schema", { status: "in_progress", paths: ["src/db"] });
  const route = await record.ticket("Route", { status: "ready", paths: ["src/db/refunds.ts"] });
  await expect(app.card("Route")).toContainText(`Shares paths with ${schema.id.slice(0, 4)}`);
  await expect(app.card("Schema")).not.toContainText("Shares");
  await record.change(route, { status: "in_progress" });
  await expect(app.card("Schema")).toContainText(`Shares paths with ${route.id.slice(0, 4)}`);
  await record.change(schema, { paths: ["docs"] });
  await expect(app.card("Route")).not.toContainText("Shares");
});

test("a card says when it is overdue, and names any year but this one", { tag: "@full" }, async ({
  page,
  app,
  record,
}) => {
  await page.clock.setFixedTime(new Date(2030, 5, 15, 12));
  for (const [dueDate, text] of [
    ["2030-06-14", "Overdue Jun 14"],
    ["2030-06-15", "Due Jun 15"],
    ["2031-06-01", "Due Jun 1, 2031"],
  ]) {
    await record.ticket(dueDate, { dueDate });
    await expect(app.card(dueDate).locator(".tag")).toHaveText(text);
  }
});

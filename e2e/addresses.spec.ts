import type { Page } from "@playwright/test";
import { appIn } from "./app.ts";
import { writeFiles } from "./fixtures/files.ts";
import { projectWith } from "./fixtures/project.ts";
import { recordOf } from "./fixtures/record.ts";
import { expect, openApp, test } from "./fixtures/test.ts";
import { row, waveOf } from "./fixtures/waves.ts";

/** What the browser's Back menu lists, oldest first. */
async function historyOf(page: Page) {
  const chromium = await page.context().newCDPSession(page);
  const { entries } = await chromium.send("Page.getNavigationHistory");
  await chromium.detach();
  return entries.map(({ title }) => title.replace(/^\(\d+\) | · shop-api · Muster$/g, ""));
}

const lines = (word: string) => `seq -f '${word} %g' 120`;
const approvals = (...names: string[]) => names.map((name) => ({ kind: "approval", name }));

type View = {
  title: string;
  /** From the view before it. */
  open(app: ReturnType<typeof appIn>, page: Page): Promise<unknown>;
  /** What only this view shows. */
  expect(app: ReturnType<typeof appIn>, page: Page): Promise<unknown>;
};

const pressed = (page: Page, name: string) =>
  expect(page.getByRole("button", { name, pressed: true })).toBeVisible();

test("every view has an address and a title, and Back retraces them", { tag: "@full" }, async ({
  page,
  muster,
}) => {
  test.setTimeout(360_000);
  const app = appIn(page);
  const { branch } = await projectWith(muster, {});
  await branch("cart", `${lines("first")} > a.txt; ${lines("second")} > b.txt; ${lines("third")} > c.txt`);
  writeFiles(muster.home, {
    "combos/one.json": { name: "One", steps: approvals("ask") },
    "combos/two.json": { name: "Two", steps: approvals("plan", "ship") },
  });
  const flying = await waveOf(muster, [row("A"), row("B")]);
  await flying.post("start");
  await waveOf(muster, [row("C"), row("D")], { name: "Evening" });
  await expect.poll(async () => (await flying.show()).state, { timeout: 60_000 }).toBe("waiting");
  for (const name of ["left", "right"])
    await muster.json("agent", "start", "--provider", "shell", "--name", name, "cat");
  const run = await muster.json("combo", "run", "Two");
  await muster.run(["intake", "add", "-"], { input: "Invoices are cut off" });
  await openApp(page, muster);
  await (await recordOf(page, muster)).ticket("Refund orders");
  const home = page.url().replace(/(\/p\/[^/]+).*/, "$1");

  const VIEWS: View[] = [
    {
      title: "left · Wall",
      open: (app) => app.tile("left").click(),
      expect: (app) => expect(app.tile("left").locator(".terminal-live textarea")).toBeFocused(),
    },
    {
      title: "Refund orders · Board",
      async open(app, page) {
        await app.goTo("Board");
        await page.getByLabel("Search tickets").pressSequentially("refund");
        await app.card("Refund orders").click();
      },
      async expect(app, page) {
        await expect(app.panel()).toContainText("Refund orders");
        await expect(page.getByLabel("Search tickets")).toHaveValue("refund");
      },
    },
    {
      title: "Goals · Board",
      open: (app) => app.view("Goals"),
      expect: (_, page) => expect(page.locator(".views [aria-current]")).toHaveText("Goals"),
    },
    {
      title: "Completed · Intake",
      async open(app, page) {
        await app.goTo("Intake");
        await page.getByLabel("Filter the requests").pressSequentially("invoices");
        await page.getByRole("button", { name: "Completed" }).click();
      },
      async expect(_, page) {
        await pressed(page, "Completed");
        await expect(page.getByLabel("Filter the requests")).toHaveValue("invoices");
      },
    },
    {
      title: "Invoices are cut off · Intake",
      async open(app, page) {
        await page.getByRole("button", { name: "Open 1" }).click();
        await app.region("Requests").getByRole("link").click();
        await page.getByRole("button", { name: "Versions" }).click();
      },
      async expect(app, page) {
        await expect(app.region("Draft")).toBeVisible();
        await pressed(page, "Versions");
      },
    },
    {
      title: "Morning · Waves",
      async open(app, page) {
        await app.goTo("Waves");
        await page.getByRole("main").getByRole("link", { name: "Morning" }).click();
        await app.button("Graph").click();
        await page.getByRole("rowgroup", { name: "Row B" }).getByText("It has passed").click();
      },
      async expect(_, page) {
        await expect(page.getByRole("rowgroup", { name: "Row B" })).toBeFocused();
        await pressed(page, "Graph");
      },
    },
    {
      title: "Plan · Evening · Waves",
      async open(app, page) {
        await app.goTo("Waves");
        await page.getByRole("main").getByRole("link", { name: "Evening" }).click();
        await page.getByRole("rowgroup", { name: "D", exact: true }).getByLabel("Deliverable").click();
        await app.button("Graph").click();
      },
      async expect(_, page) {
        await pressed(page, "Graph");
        await expect(page.getByLabel("Outcome", { exact: true })).toHaveValue(/D\.txt/);
      },
    },
    ...["One", "Two"].map(
      (name): View => ({
        title: `${name} · Combos`,
        async open(app, page) {
          await app.goTo("Combos");
          await page.locator(".combos .title").click();
          await app.pick(name);
          await app.region("Steps").getByRole("article").last().click();
        },
        expect: (app) =>
          expect(app.region("Steps").locator("[aria-current=true]")).toContainText(
            name === "One" ? "ask" : "ship",
          ),
      }),
    ),
    {
      title: `Two ${run.id.slice(0, 4)} · Runs`,
      async open(app, page) {
        await app.goTo("Runs");
        await page.getByLabel("Filter the runs").pressSequentially("two");
        await page.getByRole("tab", { name: "Events" }).click();
      },
      async expect(app, page) {
        await expect(app.region("Attempt").getByRole("heading").first()).toHaveText("plan");
        await expect(page.getByRole("tab", { selected: true })).toHaveText("Events");
        await expect(page.getByLabel("Filter the runs")).toHaveValue("two");
      },
    },
    {
      title: "cart · Review",
      async open(app, page) {
        await app.goTo("Review");
        await page.getByRole("main").getByRole("link", { name: /^cart/ }).click();
        await page.getByRole("navigation", { name: "Files" }).getByTitle("b.txt").click();
        await expect(page).toHaveURL(/file=b.txt/);
      },
      expect: (_, page) => expect(page.getByText("second 1", { exact: true })).toBeInViewport(),
    },
    ...["Worktrees", "Usage"].map(
      (name): View => ({
        title: name,
        open: (_, page) => page.getByRole("banner").getByRole("link", { name, exact: true }).click(),
        expect: (_, page) => expect(page.getByRole("heading", { name, level: 1 })).toBeVisible(),
      }),
    ),
    {
      title: "Skills · Settings",
      async open(app, page) {
        await app.goTo("Settings");
        await page
          .getByRole("navigation", { name: "Sections" })
          .getByRole("link", { name: "Skills" })
          .click();
      },
      expect: (_, page) => expect(page.getByRole("heading", { name: "Skills" })).toBeInViewport(),
    },
  ];

  async function expectView(view: View, where = page) {
    await view.expect(appIn(where), where);
    await expect.poll(() => where.title()).toContain(`${view.title} · shop-api · Muster`);
  }

  const visited: { view: View; url: string; depth: number }[] = [];
  for (const view of VIEWS)
    await test.step(`${view.title} is opened and reloaded`, async () => {
      await view.open(app, page);
      await expectView(view);
      await page.reload();
      await expectView(view);
      visited.push({ view, url: page.url(), depth: (await historyOf(page)).length });
    });

  await test.step("the history names each view, and holds no keystroke", async () => {
    const titles = await historyOf(page);
    expect(visited.map(({ depth }) => titles[depth - 1])).toEqual(VIEWS.map(({ title }) => title));
    // Lists and unfiltered screens lie between them.
    expect(titles.length).toBeLessThan(VIEWS.length * 2);
  });

  await test.step("Back goes through all of them, and Forward is still there", async () => {
    const { length } = await historyOf(page);
    let at = length;
    for (const { view, url, depth } of visited.toReversed()) {
      for (; at > depth; at--) await page.goBack();
      await expectView(view);
      await expect(page).toHaveURL(url);
    }
    expect(await historyOf(page)).toHaveLength(length);
    await page.goForward();
    await expect(page).toHaveURL(/\/board$/);
  });

  await test.step("a link needs nothing that this browser remembers", async () => {
    for (const { view, url } of visited) {
      await page.evaluate(() => {
        for (const key of Object.keys(localStorage)) if (key !== "muster.token") localStorage.removeItem(key);
      });
      await page.goto(url);
      await expectView(view);
    }
  });

  await test.step("Back takes a dialog away, and asks before it loses what was typed", async () => {
    await app.goTo("Board");
    await app.button("New agent").click();
    await page.goBack();
    await expect(page).toHaveURL(/settings/);
    await expect(page.getByRole("dialog")).toHaveCount(0);

    await page.goForward();
    await app.button("New agent").click();
    await app.dialog.getByLabel("Prompt").fill("Half a thought");
    await page.evaluate(() => history.back());
    await expect(app.dialog).toHaveAccessibleName("Leave without saving?");
    await app.button("Cancel", app.dialog).click();
    await expect(page.getByLabel("Prompt")).toHaveValue("Half a thought");
    await expect(page).toHaveURL(/board/);
    await page.evaluate(() => history.back());
    await app.button("Leave").click();
    await expect(page).toHaveURL(/settings/);
    await expect(page.getByRole("dialog")).toHaveCount(0);

    await page.getByLabel("Set-up command").fill("npm ci");
    await app.goTo("Board");
    await app.submit("Leave");
    await expect(page).toHaveURL(/board/);
  });

  await test.step("an address that names nothing says so", async () => {
    const SAYS = {
      nowhere: "No such page",
      "board/0000": "Nothing in this project has this id",
      "board/x%2": "Nothing in this project has this id",
      "runs/%E0%A4#%": "No such run",
      "runs/0000": "No such run",
      [`runs/${run.id}?attempt=0000`]: "This run has no step",
      "waves/0000": "No such wave",
      [`waves/${flying.id}?row=Z`]: "This wave has no row Z",
      "intake/0000": "No request",
      "combos?combo=Three": 'There is no usable combo "Three"',
      "combos?combo=One&step=gone": 'One has no step "gone"',
      "review?work=gone": "This cannot be reviewed",
      "wall?agent=0000": "This project has no agent",
      "../0000/board": "is not in Muster's list",
    };
    for (const [path, text] of Object.entries(SAYS)) {
      await page.goto(`${home}/${path}`);
      await expect(page.getByText(text)).toBeVisible();
    }
  });
});

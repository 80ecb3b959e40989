import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { appIn } from "./app.ts";
import { writeFiles } from "./fixtures/files.ts";
import { expect, openApp, test } from "./fixtures/test.ts";

const starter =
  (muster, project = muster.project) =>
  (name, prompt) =>
    muster.json("--project", project, "agent", "start", "--provider", "scripted", "--name", name, prompt);

function otherProject(muster) {
  const folder = join(muster.userHome, "web");
  mkdirSync(folder);
  return folder;
}

test("an item of another project is answered from the list, and one key goes through the rest", {
  tag: "@full",
}, async ({ page, muster }) => {
  const app = appIn(page);
  const web = otherProject(muster);
  const row = (name) => app.region("Needs you").getByRole("listitem").filter({ hasText: name });
  await muster.addScripted();
  await openApp(page, muster);
  await app.goTo("Board");

  const there = starter(muster, web);
  const { id } = await there(
    "asker",
    "[[say <b>Two ways</b>]] [[ask Which port?]] [[permit Delete it?]] [[ask Sure?]]",
  );
  const screen = async () => (await muster.json("--project", web, "agent", "screen", id)).text;
  await app.button("Answer…", row("Which port?")).click();
  await expect(app.dialog.getByRole("log")).toContainText("<b>Two ways</b>");
  await app.submit("Send", { Answer: "8080" });
  await expect.poll(screen).toContain("got: 8080");

  await app.button("Answer…", row("Delete it?")).click();
  await app.button("Press y").click();
  await expect(app.dialog.getByRole("log")).toContainText(/Delete it\?\s+y/);
  await app.button("Press Enter").click();
  // The next question takes no answer that was meant for the one before.
  await expect(row("Sure?")).toBeAttached();
  await expect(app.dialog.getByRole("button", { name: "Press Enter", disabled: false })).toHaveCount(0);
  await page.keyboard.press("Escape");
  expect(page.url()).toContain("/board");

  await starter(muster)("broken", "[[exit 3]]");
  await expect(page).toHaveTitle("(2) Board · shop-api · Muster");
  for (const name of ["broken", "asker", "broken"]) {
    await page.keyboard.press("Control+Shift+Y");
    await expect(app.tile(name).getByRole("textbox").first()).toBeFocused();
  }
});

test("each event calls once, in two tabs and across reloads, and a finish is unread until it is seen", {
  tag: "@full",
}, async ({ page, context, muster }) => {
  const calls = [];
  await context.grantPermissions(["notifications"]);
  await context.exposeFunction("called", (title) => calls.push(title));
  // Under automation every tab has the focus, and nobody can click a notification.
  await context.addInitScript(() => {
    window.notifications = [];
    window.Notification = class extends Notification {
      constructor(title, options) {
        super(title, options);
        window.notifications.push(this);
        window.called(title);
      }
    };
    document.hasFocus = () => sessionStorage.away === undefined;
    navigator.setAppBadge = async (count) => Object.assign(window, { badge: count });
  });
  const app = appIn(page);
  const start = starter(muster);
  await muster.addScripted();
  await openApp(page, muster);
  await app.goTo("Settings");
  await page.getByRole("listitem", { name: "finishes" }).getByLabel("Notification").check();
  await page.getByRole("listitem", { name: "needs you" }).getByLabel("Sound").check();
  await app.goTo("Wall");
  const second = await context.newPage();
  await second.addInitScript(() => sessionStorage.setItem("away", ""));
  await second.goto(page.url());
  await expect(appIn(second).region("Needs you")).toBeVisible();

  await start("watched", "[[await go]] [[ask Seen?]]");
  await app.tile("watched").click();
  writeFiles(muster.project, { go: "" });
  await expect(app.region("Needs you")).toContainText("Seen?");
  await starter(muster, otherProject(muster))("far", "[[ask Unseen?]]");
  await start("quiet", "[[say All done.]]");
  await expect.poll(() => calls.toSorted()).toEqual(["far needs input", "quiet has finished"]);
  expect(await page.evaluate(() => window.badge)).toBe(2);

  await muster.json("restart");
  await page.reload();
  const marks = (tab) => tab.getByText("Unread", { exact: true });
  await expect(marks(page)).toHaveCount(2);
  await app.region("Finished").getByTitle("quiet", { exact: true }).click();
  await expect(marks(second)).toHaveCount(0);
  await second.close();

  await app.goTo("Board");
  await start("last", "[[exit 1]]");
  await expect.poll(() => calls.slice(2)).toEqual(["last has an error"]);
  await page.evaluate(() => window.notifications.at(-1).dispatchEvent(new Event("click")));
  await expect(app.tile("last").getByRole("textbox").first()).toBeFocused();
});

import type { Page } from "@playwright/test";
import type { Agent } from "../../shared/agent.ts";
import type { ProjectSummary } from "../../shared/project.ts";
import { appIn } from "../app.ts";
import { writeFiles } from "../fixtures/files.ts";
import { ask, WHERE } from "../fixtures/grill-scripts.ts";
import { intakeOf } from "../fixtures/intake-work.ts";
import type { Muster } from "../fixtures/muster.ts";
import { projectWith } from "../fixtures/project.ts";
import { expect } from "../fixtures/test.ts";
import { row, waveOf } from "../fixtures/waves.ts";

const REFUND = `// Gives the price back.
export function refund(order: Order, reason = "returned") {
  return { id: order.id, cents: -order.cents * 1, reason };
}
`;
const COLOURS = [1, 2, 3, 4, 5, 6].map((colour) => `\\033[3${colour}mcolour ${colour}`).join(" ");

/** Gives every screen something to show, and one of each thing that waits for a person. */
export async function fillProject(muster: Muster) {
  const { sh } = await projectWith(muster, { checks: [{ name: "Tests", command: "true" }] });
  await sh("echo 'export const refund = null;' > refund.ts; git add refund.ts; git commit -qm Begin");
  const flying = await waveOf(muster, [row("cart"), row("tax", { dependsOn: ["cart"] })]);
  await flying.post("start");
  const draft = await waveOf(muster, [row("euro"), row("pound", { dependsOn: ["euro"] })], {
    name: "Currencies",
  });
  const intake = await intakeOf(muster);
  const request = await intake.drafted();
  const { call } = await muster.device();
  const { id: project }: ProjectSummary = (await call("POST", "/projects", { path: muster.project })).body;

  const addTicket = (title: string, ...flags: string[]) =>
    muster.json<{ id: string }>("ticket", "add", title, ...flags);
  const ticket = await addTicket(
    "Refund orders",
    "--description",
    "Give the **whole** price back. See [the terms](https://example.com).",
    "--priority",
    "high",
  );
  await addTicket("Print a receipt", "--status", "backlog", "--depends-on", ticket.id);
  await addTicket("Accept gift cards", "--status", "ready", "--priority", "critical");

  const start = (...args: string[]) =>
    muster.json<Agent>("agent", "start", "--provider", "scripted", ...args);
  writeFiles(muster.root, { "refund.ts": REFUND });
  const work = `[[sh cp ${muster.root}/refund.ts .; git commit -qam Refund; printf '${COLOURS}\\n']]`;
  const worker = await start("--worktree", "--ticket", ticket.id, work);
  const asker = await start("[[ask Which currency?]] [[say Thank you]]");
  await start("[[error The model is overloaded]]");
  const steps = [
    { kind: "check", command: "echo passed" },
    { kind: "approval", name: "ship" },
  ];
  const { run } = await muster.runCombo(steps, "--wait");
  const { run: blocked } = await muster.runCombo([{ provider: "scripted", prompt: ask(WHERE) }], "--wait");
  await muster.json("agent", "wait", worker.id);
  await expect.poll(async () => (await flying.show()).state).not.toBe("running");
  return {
    project,
    flying,
    draft,
    request,
    intake,
    ticket,
    worker,
    asker,
    run: run?.id ?? "",
    blocked: blocked?.id ?? "",
  };
}

export type Filled = Awaited<ReturnType<typeof fillProject>>;

/** Shows each screen, with its main panels and dialogs, and calls `look` at each. It ends with Muster stopped. */
export async function tour(page: Page, muster: Muster, look: (name: string) => Promise<void>) {
  const app = appIn(page);
  const text = (words: string | RegExp) => page.getByText(words).filter({ visible: true }).first();
  const link = await muster.link();
  await page.goto(muster.origin);
  await text("Pair this browser").waitFor();
  await look("unpaired");
  await page.goto(link);
  await app.button("Try the demo").waitFor();
  await look("first screen");

  const filled = await fillProject(muster);
  async function visit(name: string, path: string, words: string | RegExp) {
    await page.goto(`${muster.origin}/p/${filled.project}/${path}`);
    await expect(
      page.locator("main, .at-start").getByText(words).filter({ visible: true }).first(),
    ).toBeVisible();
    await look(name);
  }
  /** Presses a button by its name, or else these keys, and closes what that opens. */
  async function open(name: string, how: string | RegExp) {
    if (typeof how === "string") await page.keyboard.press(how);
    else await page.getByRole("button", { name: how }).first().click();
    const opened = page.getByRole("dialog").or(page.getByRole("menu"));
    await expect(opened).toBeVisible();
    await look(name);
    await page.keyboard.press("Escape");
    await expect(opened).toBeHidden();
  }

  await visit("start", "", /Which currency/);
  await open("answer", /^Look…/);
  await visit("wall", `wall?agent=${filled.worker.id}`, "colour 1");
  await open("tile menu", /^Tile menu/);
  await open("new agent", /^New agent/);
  await open("new work", "Control+Shift+K");
  await open("palette", "Control+Shift+P");
  await visit("board", "board", "Print a receipt");
  await open("new ticket", /^New ticket/);
  await open("shortcuts", "?");
  await visit("ticket", `board/${filled.ticket.id}`, "the terms");
  await visit("graph", "board?view=graph", "Print a receipt");
  await visit("goals", "board?view=goals", "Goals");
  await visit("intake", "intake", "Export all invoices");
  await open("new request", /^New request/);
  await visit("request", `intake/${filled.request}`, /Approve version/);
  await visit("waves", "waves", "Currencies");
  await visit("plan", `waves/${filled.draft.id}`, "Add a row");
  await open("confirmation", /^Confirm…/);
  await visit("flight", `waves/${filled.flying.id}`, "Make cart");
  await visit("combos", "combos?combo=Reviewed+change", "Reviewed change");
  await visit("runs", "runs", "chain");
  await visit("run", `runs/${filled.run}`, "Approve");
  await visit("question", `runs/${filled.blocked}`, WHERE.text);
  await visit("reviews", "review", "Refund orders");
  await page
    .getByRole("main")
    .getByRole("link", { name: /Refund orders/ })
    .first()
    .click();
  await expect(page.locator("[style*=light-dark]").first()).toBeAttached();
  await look("review");
  await visit("worktrees", "worktrees", "Refund orders");
  await visit("usage", "usage", "Usage");
  await visit("settings", "settings", "Appearance");
  await visit("devices", "settings#paired-browsers", "Paired browsers");
  await open("pairing", /^Pair /);
  await visit("no such page", "nowhere", /page/);

  await page.evaluate(() => navigator.serviceWorker.ready);
  await muster.json("stop");
  await text("server is not answering").waitFor();
  await look("server away");
  await page.reload();
  await page.getByRole("heading", { level: 1 }).waitFor();
  await look("offline");
}

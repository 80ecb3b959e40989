import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { type Page, test } from "@playwright/test";
import { execa } from "execa";
import { appIn } from "./app.ts";
import { CHECKOUT } from "./fixtures/files.ts";
import type { MockModel } from "./fixtures/mock-model/index.ts";
import type { Muster } from "./fixtures/muster.ts";
import { isRunning } from "./fixtures/processes.ts";
import { expect, terminalText } from "./fixtures/test.ts";
import { mouse } from "./hands.ts";

export const CLAUDES_TICKET = "Refund endpoint";
const CODEXS_TICKET = "Order search";

/** The journey's first step, from the moment that the command has run: the browser opens, paired. */
export async function openFirstScreen(page: Page, muster: Muster, printed: string, hands = mouse) {
  const app = appIn(page, hands);
  expect(printed).toContain(`${muster.origin}/#pair=`);
  await page.goto(muster.origin);
  await expect(page.getByText("muster link", { exact: true })).toBeVisible();

  await expect.poll(muster.opened).toHaveLength(1);
  await page.goto(muster.opened()[0]);
  for (const name of ["Claude Code", "Codex"]) {
    await expect(app.region("Agent CLIs").getByRole("listitem").filter({ hasText: name })).toContainText(
      "Found",
    );
  }
  await hands.fill(page.getByLabel("Project folder"), muster.project);
  await hands.press(app.button("Open"));
  await expect(page.getByRole("heading", { name: "No agents yet" })).toBeVisible();
}

/** Its second: Claude Code and Codex each take a ticket, side by side, and answer what is typed. */
export async function startTwoAgents(page: Page, model: MockModel, hands = mouse) {
  const app = appIn(page, hands);
  const agents = { "claude-code": CLAUDES_TICKET, codex: CODEXS_TICKET };
  model.script("Which files?", "[[say Two routes and one test.]]");
  for (const [provider, title] of Object.entries(agents)) {
    model.script(title, `[[say Reading the ticket.]]`);
    await app.goTo("Board");
    await app.addTicket(title, "Keep the API stable.");
    await hands.advance(app.card(title, "Backlog"), app.region("Ready"));
    await hands.start(app.card(title, "Ready"));
    await app.submit("Start", { Provider: provider });
    await app.expectScreen(title, "Reading the ticket.");
  }

  const [left, right] = await Promise.all(Object.values(agents).map((name) => app.tile(name).boundingBox()));
  expect(right.y).toBe(left.y);
  expect(right.x).toBeGreaterThan(left.x + left.width);

  for (const title of Object.values(agents)) {
    await expect(app.header(title)).toContainText("Finished");
    await hands.enter(app.tile(title));
    await page.keyboard.type("Which files?");
    await app.expectScreen(title, "Which files?");
    // Codex takes an Enter that comes within a burst of keys for part of a paste.
    await expect(async () => {
      await page.keyboard.press("Enter");
      await expect(app.tile(title)).toContainText("Two routes and one test.", { timeout: 3000 });
    }).toPass();
  }
}

const report = (status: string, summary: string) =>
  `[[mcp report_result ${JSON.stringify({ status, summary })}]]`;

type Stage = { page: Page; muster: Muster; model: MockModel };

/** The whole of it, from `npm start` to a combo and a crash. It needs Claude Code and Codex. */
export async function firstJourney({ page, muster, model }: Stage, hands = mouse) {
  test.setTimeout(360_000);
  const app = appIn(page, hands);
  const cliSettings = () => ({
    codex: readFileSync(join(muster.userHome, ".codex/config.toml"), "utf8").includes("mcp_servers"),
    claude: readFileSync(join(muster.userHome, ".claude.json"), "utf8").includes("muster.js"),
    project: [".mcp.json", ".claude", ".codex"].some((name) => existsSync(join(muster.project, name))),
  });

  await test.step("npm start opens the app, paired", async () => {
    const { stdout } = await execa("npm", ["start"], { cwd: CHECKOUT, env: muster.env, extendEnv: false });
    await openFirstScreen(page, muster, stdout, hands);
  });

  await test.step("two real CLIs work side by side", () => startTwoAgents(page, model, hands));

  await test.step("an agent moves its ticket over MCP", async () => {
    await app.goTo("Board");
    await expect(app.card(CLAUDES_TICKET, "In progress")).toContainText("Claude Code");
    const [claude] = await muster.json("agent", "list");
    const [id, status] = [claude.ticket, "in_review"];
    model.script(
      "Hand it in",
      `[[mcp claim_ticket ${JSON.stringify({ id })}]] [[mcp update_ticket ${JSON.stringify({ id, status })}]] [[say It is in review.]]`,
    );
    await muster.json("agent", "send", claude.id, "Hand it in");
    await expect(app.card(CLAUDES_TICKET, "In review")).toBeVisible();
    expect(await muster.json("ticket", "show", id)).toMatchObject({ status, owner: claude.id });
    expect(cliSettings()).toEqual({ codex: false, claude: false, project: false });
  });

  await test.step("a combo hands step one's tail to step two", async () => {
    model.script("Build what", `${report("done", "Built")} [[say Built it.]]`);
    model.script("Plan the work", `[[say First the table, then the route.]] ${report("done", "Planned")}`);
    await app.goTo("Combos");
    await app.addPreset("Planner", "claude-code", "Plan the work.");
    await app.addPreset("Builder", "codex", "Build what was planned.");
    await hands.press(app.button("New combo"));
    await hands.fill(page.getByLabel("Combo name"), "Feature");
    await app.dragIntoChain("Planner");
    await app.dragIntoChain("Builder");
    await hands.press(app.button("Run…"));
    await app.submit("Run");

    await app.expectScreen("Builder", "Built it.");
    await expect(app.tile("Planner")).toBeHidden();
    const given = model.prompts().find((prompt) => prompt.includes("Build what"));
    expect(given).toMatch(
      /<tail-\w+ label="(complete|filtered|truncated)">[^<]*First the table, then the route/,
    );
    await app.goTo("Runs");
    await expect(app.region("Trace").locator("header")).toContainText("Succeeded");
  });

  await test.step("a step that fails or is killed stops the chain, and needs you", async () => {
    async function runUntil(ending: string, end = async (_pid: number) => {}) {
      await app.goTo("Combos");
      await hands.press(app.button("Run…"));
      await app.submit("Run");
      await app.expectScreen("Planner", "I cannot plan this.");
      const agents = await muster.json("agent", "list");
      await end(agents.at(-1).pid);
      await expect(app.region("Needs you").getByRole("listitem")).toContainText(["Planner"]);
      await expect(app.region("Needs you")).toContainText(ending);
      const { state, steps } = await muster.json("run", "show", agents.at(-1).run);
      expect([state, ...steps.map((step) => step.state)]).toEqual(["failed", "failed", "pending"]);
      expect(await muster.json("agent", "list")).toHaveLength(agents.length);
      await hands.press(app.button("Dismiss"));
      await hands.press(app.button("Hide", app.header("Planner")));
    }
    model.script("Plan the work", `[[say I cannot plan this.]] ${report("failed", "No schema")}`);
    await runUntil("Reported failed: No schema");
    model.script("Plan the work", "[[say I cannot plan this.\\n\\n]] [[run sleep 600]]");
    await runUntil("signal SIGKILL", async (pid) => void process.kill(pid, "SIGKILL"));
  });

  await test.step("a reload and a killed server bring back the same screens", async () => {
    const live = async () =>
      (await muster.json("agent", "list")).filter(({ alive }) => alive).map(({ pid }) => pid);
    const pids = await live();
    expect(pids).toHaveLength(2);
    async function expectSameScreens() {
      for (const agent of (await muster.json("agent", "list")).filter(({ alive }) => alive)) {
        await app.expectScreen(agent.name, "Two routes and one test.");
        await expect(async () => {
          const { text } = await muster.json("agent", "screen", agent.id);
          expect((await terminalText(app.tile(agent.name))).replace(/\s/g, "")).toBe(text.replace(/\s/g, ""));
        }).toPass();
      }
    }
    await page.reload();
    await expectSameScreens();

    await muster.killServer();
    await expect(page.getByText("server is not answering")).toBeVisible();
    await muster.json("--no-open");
    await expect(page.getByText("server is not answering")).toBeHidden();
    await expectSameScreens();
    expect(await live()).toEqual(pids);
    expect(await Promise.all(pids.map(isRunning))).toEqual([true, true]);
    await hands.enter(app.tile(CODEXS_TICKET));
    await page.keyboard.type("still here");
    await app.expectScreen(CODEXS_TICKET, "still here");
  });
}

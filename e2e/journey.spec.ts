import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { appIn } from "./app.ts";
import { CHECKOUT } from "./fixtures/files.ts";
import { isRunning } from "./fixtures/processes.ts";
import { test as base, expect, terminalText } from "./fixtures/test.ts";
import { CLAUDES_TICKET, CODEXS_TICKET, openFirstScreen, startTwoAgents } from "./journey-steps.ts";

// Chromium installs nothing from the private profile that Playwright uses by default.
const test = base.extend({
  context: async ({ playwright, launchOptions, channel, viewport }, use) => {
    const context = await playwright.chromium.launchPersistentContext("", {
      ...launchOptions,
      channel,
      viewport,
    });
    await use(context);
    await context.close();
  },
});
test.use({ clis: ["claude", "codex"] });

const report = (status: string, summary: string) =>
  `[[mcp report_result ${JSON.stringify({ status, summary })}]]`;

test("from npm start to a combo, a crash and an installed app", async ({ page, context, muster, model }) => {
  test.setTimeout(360_000);
  const app = appIn(page);
  const cliSettings = () => ({
    codex: readFileSync(join(muster.userHome, ".codex/config.toml"), "utf8").includes("mcp_servers"),
    claude: readFileSync(join(muster.userHome, ".claude.json"), "utf8").includes("muster.js"),
    project: [".mcp.json", ".claude", ".codex"].some((name) => existsSync(join(muster.project, name))),
  });

  await test.step("npm start opens the app, paired", async () => {
    const { stdout } = await execa("npm", ["start"], { cwd: CHECKOUT, env: muster.env, extendEnv: false });
    await openFirstScreen(page, muster, stdout);
  });

  await test.step("two real CLIs work side by side", () => startTwoAgents(page, model));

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
    await app.button("New combo").click();
    await page.getByLabel("Combo name").fill("Feature");
    await app.dragIntoChain("Planner");
    await app.dragIntoChain("Builder");
    await app.button("Run…").click();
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
      await app.button("Run…").click();
      await app.submit("Run");
      await app.expectScreen("Planner", "I cannot plan this.");
      const agents = await muster.json("agent", "list");
      await end(agents.at(-1).pid);
      await expect(app.region("Needs you").getByRole("listitem")).toContainText(["Planner"]);
      await expect(app.region("Needs you")).toContainText(ending);
      const { state, steps } = await muster.json("run", "show", agents.at(-1).run);
      expect([state, ...steps.map((step) => step.state)]).toEqual(["failed", "failed", "pending"]);
      expect(await muster.json("agent", "list")).toHaveLength(agents.length);
      await app.button("Dismiss").click();
      await app.button("Hide", app.header("Planner")).click();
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
    await app.tile(CODEXS_TICKET).click();
    await page.keyboard.type("still here");
    await app.expectScreen(CODEXS_TICKET, "still here");
  });

  await test.step("Chromium installs the app, which opens in its own window", async () => {
    await page.evaluate(() => navigator.serviceWorker.ready);
    const chromium = await context.newCDPSession(page);
    expect(await chromium.send("Page.getInstallabilityErrors")).toEqual({ installabilityErrors: [] });
    const manifestId = `${muster.origin}/`;
    await chromium.send("PWA.install", { manifestId });
    await chromium.send("PWA.changeAppUserSettings", { manifestId, displayMode: "standalone" });
    const [installed] = await Promise.all([
      context.waitForEvent("page"),
      chromium.send("PWA.launch", { manifestId }),
    ]);
    await expect(appIn(installed).tile(CLAUDES_TICKET)).toBeVisible();
    expect(await installed.evaluate(() => matchMedia("(display-mode: standalone)").matches)).toBe(true);
  });
});

import { strict as assert } from "node:assert";
import { type Browser, expect, type Page, type Request } from "@playwright/test";
import { appIn } from "../app.ts";
import type { Stage } from "./stage.ts";

export type Tabs = Awaited<ReturnType<typeof openTabs>>;

const PATIENCE = { timeout: 60_000 };

/** Two tabs that stay open, and are never reloaded unless they are killed: the wall and the board. */
export async function openTabs(browser: Browser, { url, call, count }: Stage) {
  const context = await browser.newContext({ viewport: { width: 1440, height: 900 } });
  context.setDefaultTimeout(PATIENCE.timeout);
  const errors: string[] = [];
  context.on("weberror", (event) => errors.push(event.error().stack || event.error().message));
  const beacon = await call("POST", "/tickets", { title: "Beacon", status: "done" });
  const address = url.replace(/#.*/, "");

  async function open(first: string) {
    const wall = await context.newPage();
    await wall.goto(first);
    await appIn(wall).region("Wall").waitFor();
    const board = await context.newPage();
    await board.goto(`${address}/board`);
    await appIn(board).button("Add to Backlog").click();
    const crashed = new Promise<null>((resolve) => board.once("crash", () => resolve(null)));
    return { wall, board, crashed };
  }
  let pages = await open(url);

  async function heapOf(page: Page) {
    const session = await context.newCDPSession(page);
    await session.send("HeapProfiler.collectGarbage");
    const { usedSize } = await session.send("Runtime.getHeapUsage");
    const { jsEventListeners } = await session.send("Memory.getDOMCounters");
    await session.detach();
    return { bytes: usedSize, listeners: jsEventListeners };
  }

  /** The lone agents print the time, in seconds. */
  async function latestPrinted() {
    const text = await pages.wall.locator("[data-terminal]").allTextContents();
    return 1000 * Math.max(...(text.join(" ").match(/(?<=at )\d{10}/g) ?? []).map(Number));
  }

  return {
    close: () => context.close(),
    weigh: async () => ({ wall: await heapOf(pages.wall), board: await heapOf(pages.board) }),

    /** Types it, and resolves when the server has said yes. */
    async addTicket(title: string) {
      const { board, crashed } = pages;
      const isIt = (request: Request) => request.postData()?.includes(`"${title}"`) ?? false;
      const answer = board.waitForRequest(isIt).then((request) => request.response());
      const type = async () => {
        await appIn(board).region("Backlog").getByRole("textbox").fill(title);
        await board.keyboard.press("Enter");
      };
      const [response] = await Promise.all([Promise.race([answer, crashed]), type()]);
      assert.equal(response?.status(), 200, `The page's "${title}" was not taken.`);
    },

    async renderers() {
      const session = await browser.newBrowserCDPSession();
      const { processInfo } = await session.send("SystemInfo.getProcessInfo");
      await session.detach();
      return processInfo.filter(({ type }) => type === "renderer").map(({ id }) => id);
    },

    async reopen() {
      await Promise.all([pages.wall, pages.board].map((page) => page.close()));
      pages = await open(address);
    },

    async hideEnded() {
      await appIn(pages.wall).button("Layout").click();
      await pages.wall.getByRole("menuitem", { name: "Hide ended agents" }).click();
    },

    /** Both follow the server by themselves: the board a change, and the wall an agent's output. */
    async check(since: number) {
      const title = `Beacon ${count("looks at the tabs")}`;
      await call("PATCH", `/tickets/${beacon.id}`, { title });
      await expect(appIn(pages.board).card(title), "The board is behind").toBeVisible(PATIENCE);
      await expect
        .poll(latestPrinted, { ...PATIENCE, intervals: [100], message: "The wall is behind" })
        .toBeGreaterThanOrEqual(since);
      assert.deepEqual(errors, [], "A page has thrown an error.");
    },
  };
}

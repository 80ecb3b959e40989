import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { chromium } from "@playwright/test";
import config from "../../playwright.config.ts";
import { removeFolder } from "../fixtures/files.ts";
import { built } from "./build.ts";
import type { Contender, Setting } from "./contenders/contender.ts";
import { type Order, TILE } from "./program/orders.ts";
import { directPrograms } from "./programs.ts";
import { sum } from "./statistics.ts";
import { until } from "./until.ts";

const STOP_SIGNALS = ["SIGINT", "SIGTERM"];
const CELL = { width: 7.2, height: 16 };

type Opened<Kind extends Contender> = Awaited<ReturnType<Kind["open"]>>;
export type Stage<Kind extends Contender = Contender> = Awaited<ReturnType<typeof setUp<Kind>>>;

/** Gives `use` one contender in a browser of its own, with tiles of the right size, and then removes it all. */
export const onStage = <Kind extends Contender>(
  contender: Kind,
  tiles: number,
  use: (stage: Stage<Kind>) => Promise<void>,
) => cleaningUp(async (defer) => use(await setUp(contender, tiles, defer)));

/** Does what `work` has deferred when it ends, fails or is interrupted. */
export async function cleaningUp<T>(work: (defer: Setting["defer"]) => Promise<T>) {
  const cleanUps: (() => unknown)[] = [];
  async function cleanUpAll() {
    for (const cleanUp of cleanUps.splice(0)) await cleanUp();
  }
  // Muster and tmux are daemons, which would outlive an interrupted run.
  let interrupted: Promise<void> | undefined;
  const interrupt = () => {
    interrupted ??= cleanUpAll().finally(() => process.exit(130));
  };
  for (const signal of STOP_SIGNALS) process.on(signal, interrupt);
  try {
    return await work((cleanUp) => cleanUps.unshift(cleanUp));
  } finally {
    await (interrupted ?? cleanUpAll());
    for (const signal of STOP_SIGNALS) process.off(signal, interrupt);
  }
}

export async function launchBrowser(defer: Setting["defer"]) {
  const browser = await chromium.launch({
    ...config.use?.launchOptions,
    channel: config.use?.channel,
    handleSIGINT: false,
    handleSIGTERM: false,
  });
  defer(() => browser.close());
  return browser;
}

async function setUp<Kind extends Contender>(contender: Kind, tiles: number, defer: Setting["defer"]) {
  const folder = mkdtempSync(join(tmpdir(), "muster-bench-"));
  defer(() => removeFolder(folder));
  const programs = await directPrograms(folder);
  defer(programs.close);
  const browser = await launchBrowser(defer);

  const side = Math.sqrt(tiles);
  const { tile, page: rest } = contender.room;
  const viewport = { width: rest[0] + side * tile[0], height: rest[1] + side * tile[1] };
  const page = await browser.newPage({ viewport });
  await page.addInitScript({ path: built("probe.js") });
  const opened = (await contender.open({
    page,
    folder,
    tiles,
    defer,
    command: programs.command,
  })) as Opened<Kind>;
  await until("the programs to start", () => programs.started() === tiles);

  /** Every terminal on the page, as it is drawn now. */
  async function terminals() {
    const inFrames = page.frames().map(async (frame) => {
      const found = await frame.evaluate(() => window.probe.terminals());
      return found.map((terminal, index) => ({ ...terminal, frame, index }));
    });
    return (await Promise.all(inFrames)).flat();
  }

  /** Gives an order to every program from `first` on. */
  const orderAll = (order: (tile: number) => Order, first = 0) =>
    Promise.all(
      Array.from({ length: programs.started() - first }, (_, at) =>
        programs.order(first + at, order(first + at)),
      ),
    );

  let clearings = 0;
  /** Stops all output, waits until the page has caught up, and returns the terminals in the programs' order. */
  async function clear() {
    const mark = `clear:${++clearings}:`;
    await orderAll((tile) => ({ play: "text", text: `${mark}${tile};` }));
    const numbered = async () =>
      (await terminals()).flatMap((terminal) => {
        const [line] = terminal.lines;
        return line?.startsWith(mark)
          ? { ...terminal, tile: Number.parseInt(line.slice(mark.length), 10) }
          : [];
      });
    await until("every tile to be cleared", async () => (await numbered()).length === tiles);
    return (await numbered()).sort((a, b) => a.tile - b.tile);
  }

  const hasSize = async () =>
    (await clear()).every(({ cols, rows }) => cols === TILE.cols && rows === TILE.rows);
  await until(`tiles of ${TILE.cols}x${TILE.rows}`, async () => {
    if (await hasSize()) return true;
    // A resize takes a moment to reach the terminals.
    await page.waitForTimeout(500);
    const shown = await clear();
    const lacking = (way: keyof typeof TILE) => sum(shown.map((size) => TILE[way] - size[way])) / side;
    viewport.width += Math.round(lacking("cols") * CELL.width);
    viewport.height += Math.round(lacking("rows") * CELL.height);
    await page.setViewportSize(viewport);
  });

  return {
    contender,
    opened,
    page,
    folder,
    programs,
    terminals,
    orderAll,
    clear,
    /** With a type, such as "renderer", only those. */
    async browserPids(type?: string) {
      const session = await browser.newBrowserCDPSession();
      const { processInfo } = await session.send("SystemInfo.getProcessInfo");
      return processInfo.filter((info) => !type || info.type === type).map(({ id }) => id);
    },
  };
}

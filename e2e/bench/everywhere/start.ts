import { setTimeout as sleep } from "node:timers/promises";
import type { Browser, Request } from "@playwright/test";
import { startMuster } from "../../fixtures/muster.ts";
import type { Setting } from "../contenders/contender.ts";
import { sum } from "../statistics.ts";
import { markdownTable, shown, verdict } from "../table.ts";
import { cpuPercent } from "../usage.ts";
import { type Project, several, startQuietAgents } from "./project.ts";
import { newPage } from "./screens.ts";
import type { Sample, Wanted } from "./timings.ts";

const GOAL_KB = 250;
const QUIET_AGENTS = 16;
// V8 tidies its heap some seconds after a process has come to rest.
const SETTLE_MS = 15_000;
const IDLE_MS = 20_000;

const now = () => performance.timeOrigin + performance.now();

/** From `muster` until the wall is usable, in a browser that is open and has never seen the page. */
export async function measureStart({ muster, size }: Project, { rounds }: Wanted, browser: Browser) {
  const samples: Sample[] = [];
  const note = (name: string, value: number) => samples.push({ name, column: "ms", value });

  async function start(name: string) {
    const page = await newPage(browser);
    const began = now();
    const { url } = await muster.json<{ url: string }>(muster.project, "--no-open");
    const answered = now();
    await page.goto(url, { waitUntil: "commit" });
    note(name, (await page.evaluate(() => window.wallDrawn)) - began);
    note(`${name}: the command's part`, answered - began);
    return page;
  }

  for (let round = 0; round < rounds; round++) {
    await muster.killServer();
    const page = await start("With live agents and no server");
    await page.evaluate(() => navigator.serviceWorker.ready);
    await page.reload();
    note("A reload", await page.evaluate(async () => (await window.wallDrawn) - performance.timeOrigin));
    await page.close();
  }
  for (let round = 0; round < rounds; round++) {
    await muster.json("stop");
    await (await start("With nothing running")).close();
  }
  await startQuietAgents(muster, size.agents);
  return samples;
}

async function firstLoad(url: string, browser: Browser) {
  const page = await newPage(browser);
  const requests: Request[] = [];
  page.on("requestfinished", (request) => requests.push(request));
  await page.goto(url, { waitUntil: "commit" });
  const drawnAt = await page.evaluate(() => window.wallDrawn);
  const before = requests.filter((request) => request.timing().startTime < drawnAt);
  async function kilobytes(type: string) {
    const own = before.filter((request) => request.resourceType() === type);
    return (
      sum(await Promise.all(own.map(async (request) => (await request.sizes()).responseBodySize))) / 1000
    );
  }
  const script = await before.find((request) => /\/app-.*\.js$/.test(request.url()))?.response();
  const encoding = (await script?.headerValue("content-encoding")) ?? "not compressed";
  return {
    page,
    encoding,
    script: await kilobytes("script"),
    style: await kilobytes("stylesheet"),
    fonts: await kilobytes("font"),
  };
}

/** What the first load fetches, and what the server and the host use while agents wait for input. */
export async function measureFootprint(browser: Browser, defer: Setting["defer"]) {
  const muster = await startMuster();
  defer(muster.close);
  await muster.addScripted();
  await muster.json("limits", "--max-agents", String(QUIET_AGENTS));
  for (const name of several(QUIET_AGENTS, String))
    await muster.json("agent", "start", "--provider", "scripted", "--name", name, "[[say Done.]]");
  const { url } = await muster.json<{ url: string }>(muster.project, "--no-open");
  const { page, encoding, script, style, fonts } = await firstLoad(url, browser);

  await sleep(SETTLE_MS);
  const { serverPid, hostPid } = await muster.json<{ serverPid: number; hostPid: number }>("status");
  const [server, host] = await Promise.all([
    cpuPercent([serverPid], IDLE_MS),
    cpuPercent([hostPid], IDLE_MS),
  ]);
  await page.close();
  return markdownTable(
    ["", "muster", "goal", ""],
    [
      [
        `Script up to a usable wall (${encoding}), KB`,
        shown(script),
        `< ${GOAL_KB}`,
        verdict(script < GOAL_KB),
      ],
      ["… styles, KB", shown(style)],
      ["… fonts, KB", shown(fonts)],
      [
        `Idle with ${QUIET_AGENTS} agents and a page, % of a core`,
        (server + host).toFixed(2),
        "< 1",
        verdict(server + host < 1),
      ],
      ["… the host's part", host.toFixed(2)],
    ],
  );
}

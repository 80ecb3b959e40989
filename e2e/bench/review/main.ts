import { setTimeout as sleep } from "node:timers/promises";
import type { Page } from "@playwright/test";
import { messageOf } from "../../../shared/error.ts";
import { writeFiles } from "../../fixtures/files.ts";
import { startMuster } from "../../fixtures/muster.ts";
import { projectWith } from "../../fixtures/project.ts";
import { noteMachine } from "../machine.ts";
import { cleaningUp, launchBrowser } from "../stage.ts";
import { quantile, sum } from "../statistics.ts";
import { markdownTable, shown, verdict } from "../table.ts";
import { filesOf, LINES } from "./diffs.ts";
import { firstScreen, scrollFrames, type Viewer, watchForFirstScreen } from "./measure.ts";
import { PEER, servePeer } from "./peer.ts";

const OPENINGS = 5;
const GOAL_MS = 1000;
// Lets the last page's work end, so that it is not counted against the next.
const REST_MS = 1000;
const VIEWPORT = { width: 1440, height: 900 };
const machine = noteMachine();

/** `before` runs ahead of each opening. */
async function measure(page: Page, viewer: Viewer, openings: number, before?: (count: number) => void) {
  await watchForFirstScreen(page, viewer);
  const times = [];
  for (let count = 0; count < openings; count++) {
    await page.goto("about:blank");
    await sleep(REST_MS);
    before?.(count);
    times.push(await firstScreen(page, viewer));
  }
  const frames = await scrollFrames(page, viewer);
  await page.close();
  return {
    "First screen from a page load, p50 ms": quantile(times, 0.5),
    "… the slowest, ms": Math.max(...times),
    "Scrolling, frames a second": (1000 * frames.length) / sum(frames),
    "… a frame, p50 ms": quantile(frames, 0.5),
    "… p99 ms": quantile(frames, 0.99),
  };
}

async function compare(files: number) {
  await cleaningUp(async (defer) => {
    const muster = await startMuster();
    defer(muster.close);
    const { sh } = await projectWith(muster, {});
    writeFiles(muster.project, filesOf(files, "1.19"));
    await sh("git add -A; git commit -qm Orders");
    writeFiles(muster.project, filesOf(files, "taxRate"));

    const browser = await launchBrowser(defer);
    const page = await browser.newPage({ viewport: VIEWPORT });
    await page.goto((await muster.json<{ url: string }>(muster.project, "--no-open")).url);
    await page.waitForURL("**/wall");
    await page.evaluate(() => navigator.serviceWorker.ready);
    const url = page.url().replace(/wall.*/, "review?work=.");
    // Each opening is of new code, so that the server has no answer ready.
    const edit = (count: number) => writeFiles(muster.project, { "turn.txt": String(count) });
    const ours = await measure(
      page,
      { url, line: ".diff-half code", scroller: ".diff-rows > div" },
      OPENINGS,
      edit,
    );

    const patch = await sh("git diff");
    const peer = process.argv.includes("--alone")
      ? undefined
      : await servePeer(defer, () => patch).catch((error) =>
          console.error(`No ${PEER}: ${messageOf(error)}`),
        );
    const theirs = peer ? await measure(await browser.newPage({ viewport: VIEWPORT }), peer, 1) : undefined;

    const rows = (Object.keys(ours) as (keyof typeof ours)[]).map((name, at) => [
      name,
      shown(ours[name]),
      theirs && shown(theirs[name]),
      ...(at === 0 ? [`< ${GOAL_MS}`, verdict(ours[name] < GOAL_MS)] : ["", ""]),
    ]);
    const title = `${LINES.toLocaleString("en")} lines in ${files === 1 ? "one file" : `${files.toLocaleString("en")} files`}`;
    console.log(
      `\n${markdownTable([title, "muster", PEER, "goal", ""], rows)}\n\n${machine(browser.version())}`,
    );
  });
}

for (const files of [1, 1000]) await compare(files);

import { setTimeout as sleep } from "node:timers/promises";
import type { Browser } from "@playwright/test";
import { probe } from "./probe.ts";
import type { Project } from "./project.ts";
import type { Sample, Wanted } from "./timings.ts";

// A person looks at the wall for a moment first, which is when the page fetches the other screens.
const GLANCE_MS = 1500;

export const screensOf = ({ ticket, request, wave, run, work }: Project) => ({
  Board: "board",
  "A ticket": `board/${ticket}`,
  Goals: "board?view=goals",
  Epics: "board?view=epics",
  Requirements: "board?view=requirements",
  Decisions: "board?view=decisions",
  Graph: "board?view=graph",
  Intake: "intake",
  "A request": `intake/${request}`,
  Waves: "waves",
  "A wave's plan": `waves/${wave}`,
  Combos: "combos",
  "A run": `runs/${run}`,
  Charts: "runs?charts=chain",
  Review: "review",
  "A diff": `review?work=${work}`,
  Worktrees: "worktrees",
  Usage: "usage",
  Settings: "settings",
});

export async function newPage(browser: Browser) {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  await page.addInitScript(probe);
  return page;
}

/** Each screen from the wall, twice. A round is one page load, so a first visit finds what earlier screens have loaded. */
export async function measureScreens(project: Project, { only, rounds }: Wanted, browser: Browser) {
  const { muster } = project;
  const page = await newPage(browser);
  await page.goto((await muster.json<{ url: string }>(muster.project, "--no-open")).url);
  await page.evaluate(() => navigator.serviceWorker.ready);
  const hrefOf = (path: string) => `${muster.origin}/p/${project.project}/${path}`;
  const change = (path: string) => page.evaluate((href) => window.timeChange(href), hrefOf(path));

  const samples: Sample[] = [];
  for (let round = 0; round < rounds; round++) {
    await page.goto(hrefOf("wall"));
    await page.evaluate(() => window.wallDrawn);
    await sleep(GLANCE_MS);
    for (const [name, path] of Object.entries(screensOf(project)).filter(([name]) => only.test(name))) {
      for (const column of ["First visit", "Return"]) {
        samples.push({ name, column, value: await change(path) });
        if (await page.getByRole("heading", { name: /^No such/ }).count())
          throw new Error(`No screen at ${path}.`);
        samples.push({ name: "Wall", column: "Return", value: await change("wall") });
      }
    }
  }
  await page.close();
  return samples;
}

import type { Page } from "@playwright/test";
import { FIRST_WORD } from "./diffs.ts";

declare global {
  interface Window {
    firstScreen: Promise<number>;
  }
}

const SCROLL_MS = 4000;
// A brisk turn of the wheel: 150 lines a second.
const PX_PER_SECOND = 3000;
// A peer may hold its page for minutes.
const LOAD_MS = 300_000;

/** `line` finds the lines of code, and `scroller` what scrolls them. */
export type Viewer = { url: string; line: string; scroller: string };

export const watchForFirstScreen = (page: Page, { line }: Viewer) =>
  page.addInitScript(
    ([selector = "", word = ""]) => {
      window.firstScreen = new Promise((resolve) => {
        const { port1, port2 } = new MessageChannel();
        // A message that is posted in a frame arrives when that frame is done.
        port1.onmessage = () => resolve(performance.now());
        function look() {
          const first = document.querySelector(selector);
          const isShown =
            first?.textContent?.includes(word) && first.checkVisibility({ visibilityProperty: true });
          if (isShown) port2.postMessage(null);
          else requestAnimationFrame(look);
        }
        requestAnimationFrame(look);
      });
    },
    [line, FIRST_WORD],
  );

/** From the start of a page load until the frame with the first lines has been drawn. */
export async function firstScreen(page: Page, { url }: Viewer) {
  await page.goto(url, { waitUntil: "commit", timeout: LOAD_MS });
  return page.evaluate(() => window.firstScreen);
}

/** The time of each frame, while the diff scrolls at a steady speed. */
export const scrollFrames = (page: Page, { scroller }: Viewer) =>
  page.evaluate(
    async ({ selector, ms, speed }) => {
      const list = document.querySelector(selector);
      const start = await new Promise(requestAnimationFrame);
      const frames: number[] = [];
      for (let last = start; last - start < ms; ) {
        list?.scrollTo(0, ((last - start) * speed) / 1000);
        const now = await new Promise(requestAnimationFrame);
        frames.push(now - last);
        last = now;
      }
      if (frames.length > 1 && !list?.scrollTop) throw new Error("The diff did not scroll.");
      return frames;
    },
    { selector: scroller, ms: SCROLL_MS, speed: PX_PER_SECOND },
  );

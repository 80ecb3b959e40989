import { type Component, createSignal, lazy as lazyOrThrow } from "solid-js";

// The first screen has the browser to itself for this long.
const PRELOAD_AFTER_MS = 1000;

const [isIncomplete, setIncomplete] = createSignal(false);
addEventListener("vite:preloadError", () => setIncomplete(true));

/** A script or style of this page could not be fetched. An update deletes them, and only a reload mends that. */
export { isIncomplete };

const parts: { preload(): Promise<unknown> }[] = [];

/** Solid's `lazy`, but a part that is gone leaves the rest of the page standing. */
export function lazy<Props extends object>(
  load: () => Promise<{ default: Component<Props> }>,
  Missing: Component = () => null,
) {
  const part = lazyOrThrow<Component<Props>>(() =>
    load().catch((error) => {
      if (!isIncomplete()) throw error;
      console.error(error);
      return { default: Missing };
    }),
  );
  parts.push(part);
  return part;
}

/** Loads every lazy part while the page has nothing else to do, so that a first visit is as quick as the next. */
export function preloadWhenIdle() {
  // A browser never tries a failed script again, and only the service worker's copies cannot fail.
  if (!navigator.serviceWorker?.controller) return;
  // A launch of the installed app aborts the loads that its open window has under way.
  if (matchMedia("(display-mode: standalone)").matches) return;
  // Safari has no idle callback.
  const whenIdle = window.requestIdleCallback ?? setTimeout;
  setTimeout(async () => {
    // The list grows meanwhile, by the parts of those parts.
    for (const part of parts) {
      await new Promise((resolve) => whenIdle(resolve));
      await part.preload();
    }
  }, PRELOAD_AFTER_MS);
}

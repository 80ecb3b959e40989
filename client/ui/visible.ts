import { onCleanup } from "solid-js";

/** Acts again and again for as long as the caller lives, except while the tab is hidden. */
export function repeatWhileVisible(everyMs: number, act: () => unknown) {
  const timer = setInterval(() => document.hidden || act(), everyMs);
  onCleanup(() => clearInterval(timer));
}

/** Hears the tab being hidden or shown, for as long as the caller lives. */
export function onVisibilityChange(hear: () => unknown) {
  document.addEventListener("visibilitychange", hear);
  onCleanup(() => document.removeEventListener("visibilitychange", hear));
}

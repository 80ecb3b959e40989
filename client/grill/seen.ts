import { createSignal, onCleanup } from "solid-js";
import { listen } from "../ui/listen.ts";
import { onVisibilityChange } from "../ui/visible.ts";

// Longer than a double press or a reaction to what was there before, and shorter than reading a question.
const SEEN_MS = 800;

/** Whether what its caller shows has been in sight for a moment in which no key was pressed. */
export function createSeen() {
  const [isSeen, setSeen] = createSignal(false);
  let timer: number | undefined;

  function wait() {
    clearTimeout(timer);
    setSeen(false);
    if (!document.hidden) timer = window.setTimeout(() => setSeen(true), SEEN_MS);
  }

  wait();
  listen("keydown", () => isSeen() || wait());
  onVisibilityChange(wait);
  onCleanup(() => clearTimeout(timer));
  return isSeen;
}

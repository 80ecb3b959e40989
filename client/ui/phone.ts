import { createEffect, createRoot } from "solid-js";
import { followMedia } from "./media.ts";

// An on-screen keyboard is taller than this, and a browser's own bars are not.
const KEYBOARD_PX = 120;

export const isTouch = followMedia("(pointer: coarse)");
/** Upright or on its side. Styles read it as the class `phone` on the root. */
export const isPhone = followMedia("(width < 640px), (pointer: coarse) and (height < 500px)");

const root = document.documentElement;
createRoot(() => createEffect(() => root.classList.toggle("phone", isPhone())));

/** An on-screen keyboard lies over the page without resizing it, so the page keeps to what is left in sight. */
function keepAboveKeyboard() {
  if (!visualViewport) return;
  const { height, offsetTop, scale } = visualViewport;
  const isUp = root.clientHeight - height * scale > KEYBOARD_PX;
  root.classList.toggle("keyboard-up", isUp);
  // Someone who has zoomed in is moving about the page, which then must hold still.
  root.style.setProperty("--sight-height", isUp ? `${height * scale}px` : null);
  root.style.setProperty("--sight-top", isUp && scale < 1.01 ? `${offsetTop}px` : null);
}
for (const type of ["resize", "scroll"]) visualViewport?.addEventListener(type, keepAboveKeyboard);

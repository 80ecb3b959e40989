import { cellOf, type Xterm } from "./xterm.ts";

/** Turns a finger's drag into the wheel, which goes to the history or to a program that scrolls by itself. */
export function bindTouchScroll(element: HTMLElement, live: Xterm) {
  let lastY = 0;

  element.addEventListener("pointerdown", ({ isPrimary, clientY }) => {
    if (isPrimary) lastY = clientY;
  });
  element.addEventListener("pointermove", ({ pointerType, isPrimary, clientX, clientY }) => {
    if (pointerType !== "touch" || !isPrimary || !live.element) return;
    const { height } = cellOf(live);
    const lines = Math.trunc((lastY - clientY) / height);
    lastY -= lines * height;
    const notch = { clientX, clientY, deltaY: Math.sign(lines), deltaMode: WheelEvent.DOM_DELTA_LINE };
    // A program hears of one notch for each event, however far that goes.
    for (let left = Math.abs(lines); left > 0; left--)
      live.element.dispatchEvent(new WheelEvent("wheel", { ...notch, bubbles: true, cancelable: true }));
  });
}

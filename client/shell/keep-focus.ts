import { onCleanup } from "solid-js";
import { restFocusOn } from "../ui/focus.ts";
import { listen } from "../ui/listen.ts";

const PARTS = "[tabindex], section, form, aside, nav, main, .screen";

const canTakeFocus = (element: Element) =>
  element.isConnected && !element.matches(":disabled") && !element.closest("[inert], dialog:not([open])");

function withAncestors(element: HTMLElement) {
  const all = [element];
  for (let above = element.parentElement; above; above = above.parentElement) all.push(above);
  return all;
}

/**
 * A browser drops the focus when its control is removed or disabled, as a button is once it has done its work.
 * The keyboard then goes to the nearest part of the page that is left.
 */
export function keepFocus() {
  /** The focused control and what holds it: that in a dialog or menu, and that in the page below. */
  let over: HTMLElement[] = [];
  let below: HTMLElement[] = [];

  function recover() {
    const focused = document.activeElement;
    if (focused && focused !== document.body && canTakeFocus(focused)) return;
    const left = [...over, ...below].find(
      (element) => canTakeFocus(element) && (element === below[0] || element.matches(PARTS)),
    );
    if (left) restFocusOn(left);
  }
  // A frame later, so that a screen that knows a better place comes first.
  const observer = new MutationObserver(() => requestAnimationFrame(recover));

  function forget() {
    observer.disconnect();
    over = [];
    below = [];
  }

  listen("focusin", ({ target }) => {
    if (!(target instanceof HTMLElement) || !target.matches(":focus-visible")) return forget();
    const isOver = target.closest("dialog, [role=menu]") !== null;
    over = isOver ? withAncestors(target) : [];
    if (!isOver) below = withAncestors(target);
    // Only these, since watching the whole page would mean hearing every terminal draw.
    observer.disconnect();
    for (const element of [...over, ...below])
      observer.observe(element, { childList: true, attributeFilter: ["disabled", "inert"] });
  });
  listen("pointerdown", forget);
  onCleanup(forget);
}

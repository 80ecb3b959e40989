import { isInForm } from "./listen.ts";

const FRAMES = 20;
let frame = 0;

let restingPlace: HTMLElement | undefined;

/** Leaves the keyboard at a part of the page, so that Tab goes on from there. */
export function restFocusOn(element: HTMLElement) {
  if (element.tabIndex < 0 && !element.hasAttribute("tabindex")) {
    element.tabIndex = -1;
    // Otherwise every click inside would focus it.
    element.addEventListener("blur", () => document.hasFocus() && element.removeAttribute("tabindex"), {
      once: true,
    });
  }
  restingPlace = element.tabIndex < 0 ? element : undefined;
  element.focus({ preventScroll: true });
}

/** Whether no control has the keyboard, so that what has just been drawn may take it. */
export const isFocusFree = () =>
  document.activeElement === document.body || document.activeElement === restingPlace;

/** Focuses an element that a virtual list may still have to draw. A form keeps the keyboard. */
export function focusSoon(selector: string, framesLeft = FRAMES) {
  cancelAnimationFrame(frame);
  if (isInForm(document.activeElement)) return;
  const element = document.querySelector<HTMLElement>(selector);
  element?.focus({ preventScroll: true });
  if (element !== document.activeElement && framesLeft > 0)
    frame = requestAnimationFrame(() => focusSoon(selector, framesLeft - 1));
}

export const isAtHand = (control: Element) =>
  control.getClientRects().length > 0 && !control.closest("[inert], :disabled");

/** A field is given the keyboard, and anything else is clicked. */
export function press(control: HTMLElement) {
  if (!control.matches("input:not([type=checkbox], [type=radio]), select, textarea")) return control.click();
  control.focus();
  if (control instanceof HTMLInputElement) control.select();
}

/** A menu opens on a key or a press, and not on a click. */
export const openMenuIn = (holder: Element | null | undefined) =>
  holder
    ?.querySelector("[aria-haspopup]")
    ?.dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowDown", bubbles: true }));

export const isAtHand = (control: Element) =>
  control.getClientRects().length > 0 && !control.closest("[inert], :disabled");

export function press(control: HTMLElement) {
  if (control instanceof HTMLInputElement && control.type !== "checkbox") {
    control.focus();
    control.select();
  } else control.click();
}

/** A menu opens on a key or a press, and not on a click. */
export const openMenuIn = (holder: Element | null | undefined) =>
  holder
    ?.querySelector("[aria-haspopup]")
    ?.dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowDown", bubbles: true }));

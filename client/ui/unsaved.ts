import { drafts } from "./drafts.ts";

const TEXT_FIELDS = "textarea, input:not([type=checkbox], [type=radio], [type=file], [type=search])";
const typedIn = new WeakSet<EventTarget>();
addEventListener("input", ({ target }) => target && typedIn.add(target), true);

/** One that is being submitted closes by itself, or has an error to show. */
export const idleDialogs = () => [
  ...document.querySelectorAll<HTMLDialogElement>("dialog[open]:not(:has([aria-busy=true]))"),
];

/** Whether leaving would lose an edit: text in a dialog's form that no draft keeps, or anything marked `data-unsaved`. */
export const hasUnsaved = () =>
  document.querySelector("[data-unsaved=true]") !== null ||
  idleDialogs()
    .flatMap((dialog) => [...dialog.querySelectorAll<HTMLInputElement>(`form :is(${TEXT_FIELDS})`)])
    .some((field) => typedIn.has(field) && field.value.trim() && !drafts.holds(field.value));

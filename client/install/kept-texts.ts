import { createSignal } from "solid-js";
import * as v from "valibot";
import { trouble } from "../api/contact.ts";
import { drafts } from "../ui/drafts.ts";
import { isIncomplete } from "../ui/lazy.ts";

// Carries what is in this tab's fields over the reload that an update asks for.

const KEY = "muster.typed";
const FIELDS = "textarea:not(.xterm-helper-textarea), input:is([type=text], :not([type]))";
const Kept = v.pipe(v.string(), v.parseJson(), v.array(v.object({ label: v.string(), text: v.string() })));

type Field = HTMLInputElement | HTMLTextAreaElement;

const stored = v.safeParse(Kept, sessionStorage.getItem(KEY));
const [keptTexts, setKept] = createSignal(stored.success ? stored.output : []);
const labels = new Map<Field, string>();

export { keptTexts };

export const needsReload = () => trouble() === "old-page" || isIncomplete();

export function forgetKeptTexts() {
  setKept([]);
  sessionStorage.removeItem(KEY);
}

/** Until a reload is due, a field that has gone was sent or given up. After that, it was closed to reach the button. */
export function forgetClosedFields() {
  for (const field of labels.keys()) if (!field.isConnected) labels.delete(field);
}

function noteField({ target }: Event) {
  if (!(target instanceof HTMLInputElement || target instanceof HTMLTextAreaElement)) return;
  if (!needsReload()) forgetClosedFields();
  if (target.matches(FIELDS))
    labels.set(target, target.labels?.[0]?.textContent ?? target.ariaLabel ?? target.placeholder);
}

function keepTexts() {
  if (!needsReload()) return;
  const typed = [...labels]
    .map(([field, label]) => ({ label, text: field.value }))
    // A draft comes back in its own field.
    .filter(({ text }) => text.trim() && !drafts.holds(text));
  sessionStorage.setItem(KEY, JSON.stringify([...keptTexts(), ...typed]));
}

addEventListener("input", noteField, true);
addEventListener("pagehide", keepTexts);

import { createSignal } from "solid-js";
import { type Draft, drafts } from "../ui/drafts.ts";

/** Typed text that outlives a reload. What the browser has no room for is still kept while the page is open. */
export function createTyped(name: string) {
  const [value, setValue] = createSignal(drafts.get(name));
  function set(draft: Draft | undefined) {
    setValue(draft);
    try {
      if (draft) drafts.set(name, draft);
      else drafts.remove(name);
    } catch {
      // An earlier, shorter text must not come back in its place.
      drafts.remove(name);
    }
  }
  return { value, set };
}

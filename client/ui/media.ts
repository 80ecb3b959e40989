import { createSignal } from "solid-js";

/** Follows a media query for as long as the page lives. */
export function followMedia(query: string) {
  const list = matchMedia(query);
  const [matches, setMatches] = createSignal(list.matches);
  list.addEventListener("change", () => setMatches(list.matches));
  return matches;
}

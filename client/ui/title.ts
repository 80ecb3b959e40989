import { createSignal, onCleanup } from "solid-js";

type Name = () => string | null | false | undefined;
const [names, setNames] = createSignal<Name[]>([]);

/** Puts what is open into the tab's title, for as long as the caller lives. */
export function nameView(name: Name) {
  setNames((all) => [...all, name]);
  onCleanup(() => setNames((all) => all.filter((other) => other !== name)));
}

/** The innermost first, since a tab shows only the start of its title. */
export const viewNames = () =>
  names()
    .toReversed()
    .flatMap((name) => name() || []);

import { useBeforeLeave, useIsRouting, useSearchParams } from "@solidjs/router";
import { createEffect, createMemo, on, untrack } from "solid-js";

type Place<Name extends string> = Record<Name, string | undefined>;

type Options<Name extends string> = {
  /** What is in sight, by its names in the address. An empty value is left out. */
  shown(): Place<Name>;
  /** Goes where a link, a reload or Back asks for. */
  show(asked: Place<Name>): void;
  /** Whether Back should undo this change. Typing, and moving through a list, never add to the history. */
  isStep?(from: Place<Name>, to: Place<Name>): boolean;
  /** An address without these names leaves what is in sight as it is. */
  isSticky?: boolean;
};

/** Keeps a screen's own state and the address in step, whichever changes first. */
export function keepInAddress<Name extends string>({ shown, show, isStep, isSticky }: Options<Name>) {
  const [search, setSearch] = useSearchParams();
  const isRouting = useIsRouting();
  const names = Object.keys(untrack(shown)) as Name[];
  const isSame = (one: Place<Name>, other: Place<Name>) =>
    names.every((name) => (one[name] ?? "") === (other[name] ?? ""));
  const read = () =>
    Object.fromEntries(names.map((name) => [name, [search[name]].flat()[0] || undefined])) as Place<Name>;
  const asked = createMemo(read, untrack(read), { equals: isSame });

  // The link to the screen that is in sight would add an entry that Back cannot be seen to undo.
  useBeforeLeave(({ to, from, options, preventDefault }) => {
    const isIdle = isSticky && !options?.replace && to === from.pathname;
    if (isIdle && Object.values(asked()).some(Boolean)) preventDefault();
  });

  let written: Place<Name> | undefined;
  createEffect(
    on(asked, (place) => {
      const isOwn = written && isSame(place, written);
      written = undefined;
      if (!isOwn) show(place);
    }),
  );
  createEffect(() => {
    // During a change of screen, the write would land in the next screen's address.
    if (isRouting() || isSame(shown(), asked())) return;
    const place = shown();
    written = place;
    untrack(() => setSearch(place, { replace: !isStep?.(asked(), place) }));
  });
}

import { type Component, createSignal, lazy as lazyOrThrow } from "solid-js";

const [isIncomplete, setIncomplete] = createSignal(false);
addEventListener("vite:preloadError", () => setIncomplete(true));

/** A script or style of this page could not be fetched. An update deletes them, and only a reload mends that. */
export { isIncomplete };

/** Solid's `lazy`, but a part that is gone leaves the rest of the page standing. */
export const lazy = <Props extends object>(
  load: () => Promise<{ default: Component<Props> }>,
  Missing: Component = () => null,
) =>
  lazyOrThrow<Component<Props>>(() =>
    load().catch((error) => {
      if (!isIncomplete()) throw error;
      console.error(error);
      return { default: Missing };
    }),
  );

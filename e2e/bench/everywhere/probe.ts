declare global {
  interface Window {
    /** Follows a link, and gives the time until the frame with the screen's last change is drawn. */
    timeChange(href: string): Promise<number>;
    /** The time, since 1970, at which the first frame with a terminal's text, or with the empty wall, was drawn. */
    wallDrawn: Promise<number>;
  }
}

/** Runs in the page, before its own scripts. */
export function probe() {
  // A screen is complete once nothing is on its way and nothing has changed for this long.
  const QUIET_MS = 200;
  const GIVE_UP_MS = 30_000;

  const endOfFrame = () =>
    new Promise<number>((resolve) => {
      const { port1, port2 } = new MessageChannel();
      // A message that is posted in a frame arrives when that frame is done.
      port1.onmessage = () => resolve(performance.now());
      requestAnimationFrame(() => port2.postMessage(null));
    });

  let requests = 0;
  const ownFetch = fetch;
  window.fetch = (...given) => {
    requests++;
    return ownFetch(...given).finally(() => requests--);
  };

  window.timeChange = async (href) => {
    let hasChanged = false;
    const observer = new MutationObserver((changes) => {
      // Clocks change only text.
      const nodes = changes.flatMap(({ addedNodes, removedNodes }) => [...addedNodes, ...removedNodes]);
      hasChanged ||= nodes.some((node) => node instanceof Element && !node.closest(".xterm"));
    });
    observer.observe(document.querySelector("main") ?? document, { childList: true, subtree: true });
    const link = document.body.appendChild(Object.assign(document.createElement("a"), { href }));
    const began = performance.now();
    link.click();
    link.remove();
    let drawnAt: number | undefined;
    for (let busyAt = began; drawnAt === undefined || performance.now() - busyAt < QUIET_MS; ) {
      const now = await endOfFrame();
      if (hasChanged) drawnAt = now;
      if (hasChanged || requests > 0) busyAt = now;
      if (now - began > GIVE_UP_MS)
        throw new Error(`${href} does not come to rest (${requests} requests open).`);
      hasChanged = false;
    }
    observer.disconnect();
    return drawnAt - began;
  };

  const isWallUsable = () =>
    [...document.querySelectorAll(".xterm-rows, .wall .empty h1")].some((part) => part.textContent?.trim());
  window.wallDrawn = (async () => {
    let drawnAt = 0;
    while (!drawnAt || !isWallUsable()) drawnAt = await endOfFrame();
    return performance.timeOrigin + drawnAt;
  })();
}

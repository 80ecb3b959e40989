type Pace = { firstMs?: number; pauseMs: number };

/** Looks again and again, with a pause after each look. Returns the way to stop, which waits for a look under way. */
export function repeat(
  look: (stop: AbortSignal) => Promise<unknown>,
  { firstMs = 0, pauseMs }: Pace,
  onError: (error: unknown) => void,
) {
  const stop = new AbortController();
  let looking: Promise<void> | undefined;
  let timer = setTimeout(begin, firstMs);

  function begin() {
    looking = look(stop.signal)
      // A stop may take away what a look was using.
      .catch((error) => stop.signal.aborted || onError(error))
      .then(() => {
        if (!stop.signal.aborted) timer = setTimeout(begin, pauseMs);
      });
  }

  return async () => {
    stop.abort();
    clearTimeout(timer);
    await looking;
  };
}

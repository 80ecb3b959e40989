/** A longer gap between two looks, which come each second or sooner, is a machine that slept. */
export const MAX_GAP_MS = 5000;

/** Gives the function to call at each look. It says for how long the machine has slept since the last, if at all. */
export function watchForSleep(lookedAt: number) {
  return (now: number) => {
    const gap = now - lookedAt;
    lookedAt = now;
    return gap > MAX_GAP_MS ? gap : 0;
  };
}

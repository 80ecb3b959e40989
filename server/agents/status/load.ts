import { availableParallelism, loadavg } from "node:os";

const BUSY_SHARE_OF_A_CORE = 0.2;
// The time is a sum of four counters that tick every 10 ms, so this much can be rounding alone.
const ROUNDING_MS = 40;

/** How much of a core one busy process can get. On a crowded machine that is less than a whole one. */
const coreOnOffer = () => Math.min(1, availableParallelism() / (loadavg()[0] ?? 0));

/** Whether so much processor time, in so long, is a command at work. */
export const isComputing = (usedMs: number, elapsedMs: number, core = coreOnOffer()) =>
  usedMs > Math.max(ROUNDING_MS, elapsedMs * BUSY_SHARE_OF_A_CORE * core);

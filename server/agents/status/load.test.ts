import { expect, test } from "vitest";
import { isComputing } from "./load.ts";

test.each([
  { usedMs: 100, core: 1, computes: false },
  { usedMs: 200, core: 1, computes: true },
  { usedMs: 70, core: 0.1, computes: true },
  // A spinner whose counters happen to tick together.
  { usedMs: 30, core: 0.1, computes: false },
])(
  "$usedMs ms of 750, with $core of a core on offer, is computing: $computes",
  ({ usedMs, core, computes }) => {
    expect(isComputing(usedMs, 750, core)).toBe(computes);
  },
);

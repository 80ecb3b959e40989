import { expect, test } from "vitest";
import { standingOf } from "./pull-standing.ts";

const pushed = {
  isDraft: false,
  hasConflicts: false,
  hold: null,
  problem: null,
  isProblemLasting: false,
  headAt: 0,
  jobs: [],
  reviews: { approvedBy: [], changesAskedBy: [], openThreads: 0 },
};

test("CI that has not registered is waited for, and longer where some is expected", () => {
  const waits = (expectsCi: boolean) =>
    [0, 15, 120].map((seconds) => standingOf(pushed, expectsCi, seconds * 1000)?.forMs);
  expect(waits(false)).toEqual([15_000, undefined, undefined]);
  expect(waits(true)).toEqual([120_000, 105_000, undefined]);
});

test("what the forge has not told is never taken for a yes", () => {
  const kinds = [
    { jobs: null },
    { reviews: null },
    { hold: "checking" as const },
    { problem: "No answer" },
    { problem: "The token has expired", isProblemLasting: true },
  ].map((told) => standingOf({ ...pushed, ...told }, false, Infinity)?.kind);
  expect(kinds).toEqual(["ask-again", "ask-again", "ask-again", "ask-again", "stop"]);
});

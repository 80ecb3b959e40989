import { expect, test } from "vitest";
import { afterSignal, become, stillStands } from "./state.ts";

test.for([
  ["429 Too Many Requests", "Usage limit: 429 Too Many Requests"],
  ["Usage limit reached", "Usage limit reached"],
])("the error %j is named as a usage limit once", ([said, reason]) => {
  expect(become({ state: "working", reason: null }, "error", 0, said).reason).toBe(reason);
});

test.for([
  ["of the turn whose start the host read late", 2990, true],
  ["of the turn before", 1990, false],
])("a result %s stands or not", ([, at, stands]) => {
  const resting = { state: "finished", since: 2000, turnAt: 1000, reason: null, reports: {} };
  const working = afterSignal(resting, { seq: 1, at: 3000, text: "state=working" }, { at });
  expect([working.state, stillStands({ at }, working)]).toEqual(["working", stands]);
});

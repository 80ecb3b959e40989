import { expect, test } from "vitest";
import type { CiJob } from "../../../shared/pull.ts";
import { nextLook } from "./watch-pulls.ts";

test("the forge is asked ever more seldom while nothing changes", () => {
  let plan: ReturnType<typeof nextLook> | undefined;
  const seconds = (state: CiJob["state"], looks: number) =>
    Array.from({ length: looks }, () => {
      plan = nextLook(
        plan,
        {
          number: 1,
          state: "open",
          head: "a",
          jobs: [{ name: "unit", state }],
          reviews: null,
          hold: null,
          problem: null,
        },
        0,
      );
      return plan.dueAt / 1000;
    });
  expect(seconds("running", 4)).toEqual([15, 30, 60, 60]);
  expect(seconds("passed", 7)).toEqual([15, 30, 60, 120, 240, 300, 300]);
});

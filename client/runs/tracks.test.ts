import { expect, test } from "vitest";
import { scaleOf, tracksOf } from "./tracks.ts";

test("a retry from an earlier step folds what it replaced, each under its own check", () => {
  const steps = [
    { kind: "parallel", name: "gates", steps: [{ kind: "check", name: "checks" }] },
    { kind: "approval", name: "ship" },
  ];
  const attempts = [
    { id: "a", step: "checks", label: "lint", isSuperseded: true },
    { id: "b", step: "checks", label: "test", isSuperseded: true },
    { id: "c", step: "gates", isFix: true },
    { id: "d", step: "ship", isSuperseded: true },
    { id: "e", step: "checks", label: "lint" },
    { id: "f", step: "checks", label: "test" },
  ];
  expect(
    tracksOf(steps, attempts).map(({ step, latest, earlier }) => [
      step,
      latest?.id,
      ...earlier.map(({ id }) => id),
    ]),
  ).toEqual([
    ["gates", undefined],
    ["checks", "e", "a"],
    ["checks", "f", "b"],
    ["gates", "c"],
    ["ship", undefined, "d"],
  ]);
});

test("a night's wait leaves the work most of the width", () => {
  const night = 40_000_000;
  const place = scaleOf(
    [
      { kind: "agent", startedAt: 0, endedAt: 500, waitedMs: 0 },
      { kind: "approval", startedAt: 500, endedAt: night, waitedMs: night - 500 },
      { kind: "agent", startedAt: night, waitedMs: 0 },
    ],
    night + 500,
  );
  expect([0, 500, night, night + 500].map((time) => Math.round(place(time) * 1200))).toEqual([
    0, 500, 700, 1200,
  ]);
  expect(place(night + 600)).toBe(1);
});

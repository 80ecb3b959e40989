import { expect, test } from "vitest";
import type { WavePosition } from "./position.ts";
import { schedule } from "./schedule.ts";

const due = (key: string, branch: string | null) => ({
  row: { key, branch, state: "pending", task: "build" },
  planned: { dependsOn: [] },
  blockers: [],
});

test("behind a long queue to land, only a row that has begun gets another run", () => {
  const wave = { version: 1, confirmedVersion: 1, plan: {} };
  const position = {
    wave,
    rows: [due("new", null), due("begun", "muster/begun")],
  } as unknown as WavePosition;
  const starting = (queued: number) =>
    schedule(position, { free: 9, why: "", isOpening: false }, () => false, queued).starting.map(
      ({ row }) => row.key,
    );
  expect(starting(4)).toEqual(["begun", "new"]);
  expect(starting(6)).toEqual(["begun"]);
});

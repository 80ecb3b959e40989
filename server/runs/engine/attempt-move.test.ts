import { expect, test } from "vitest";
import { attemptMove } from "./attempt-move.ts";

const MINUTE = 60_000;
const BEGUN = {
  startedAt: 0,
  endedAt: null,
  waitedMs: 0,
  waitingSince: null,
  earlierMs: 0,
  remindedAt: null,
  handedBackAt: null,
};

function moveAt(minutes, { attempt, agent, result, overBudget }) {
  const working = {
    attempt: { ...BEGUN, definition: { kind: "agent", minutes: 5 }, ...attempt },
    agent: { alive: true, hasMcp: true, hasSignals: true, state: "working", since: 1, turnAt: 0, ...agent },
    result,
  };
  const { kind, need } = attemptMove(working, { run: {}, overBudget }, minutes * MINUTE);
  return need ?? kind;
}

test("a take-over holds the time limit, the reminder and the advance, but not the budget", () => {
  const rests = { state: "finished" };
  for (const [minutes, situation, alone, takenOver] of [
    [6, {}, "cut-short", "hand-back"],
    [1, { agent: rests }, "remind", "hand-back"],
    [1, { agent: rests, result: { status: "done", at: 1 } }, "stop-agent", "hand-back"],
    [1, { overBudget: "Spent" }, "cut-short", "cut-short"],
  ]) {
    const moves = [false, true].map((isTakenOver) =>
      moveAt(minutes, { ...situation, attempt: { isTakenOver } }),
    );
    expect(moves).toEqual([alone, takenOver]);
  }
});

test("waiting for a person does not count against the time limit", () => {
  const attempt = { waitedMs: 10 * MINUTE };
  expect([14, 16].map((minutes) => moveAt(minutes, { attempt }))).toEqual(["wait", "cut-short"]);
});

import { expect, test } from "vitest";
import { holdersOf } from "../../../shared/wave/wave-carry-over.ts";
import { GOAL_LIMIT, goalLength, goalText } from "../../../shared/wave/wave-goal.ts";
import { nextPlan } from "./next-plan.ts";

const row = (id, dependsOn = [], goal = {}) => ({ id, title: id, dependsOn, goal: { outcome: id, ...goal } });
const failed = (id, reason = "Its run failed") => ({ id, ticket: null, run: "r", state: "blocked", reason });

test("the next plan keeps the dependencies and decisions that still bear on a row", () => {
  const decided = (question, rows?) => ({ question, answer: "Yes", rows });
  const plan = {
    name: "Drafts (2)",
    rows: [row("A"), row("B", ["A"]), row("C", ["A", "B"])],
    decisions: [decided("All?"), decided("A?", ["A"]), decided("Both?", ["A", "C"])],
  };
  expect(nextPlan(plan, [failed("B"), { ...failed("C"), run: null }], [])).toMatchObject({
    name: "Drafts (3)",
    rows: [row("B", [], { context: "In the last wave: Its run failed" }), row("C", ["B"])],
    decisions: [decided("All?"), decided("Both?", ["C"])],
  });
});

test("what happened takes the place of the day before, and never pushes a goal over its limit", () => {
  const after = (context, reason) => {
    const plan = nextPlan({ name: "w", rows: [row("A", [], { context })] }, [failed("A", reason)], []);
    return { context: plan.rows[0].goal.context, length: goalLength(goalText(plan, plan.rows[0], [])) };
  };
  expect(after(after("Mine.", "Old").context, "New\nline").context).toBe("Mine.\nIn the last wave: New line");
  const room = GOAL_LIMIT - 1 - after("x", "").length;
  for (const spare of [0, 10, 40, 100]) {
    const mine = "x".repeat(1 + room - spare);
    const { context, length } = after(mine, "🙂".repeat(5000));
    expect(context.startsWith(mine)).toBe(true);
    expect(context.includes("🙂")).toBe(spare >= 40);
    expect(length).toBeLessThan(GOAL_LIMIT);
  }
});

test("a row is held back by the first rows on its way that have not landed", () => {
  const states = { A: "landed", B: "blocked", C: "pending", D: "pending", E: "pending", F: "pending" };
  const rows = [
    row("A"),
    row("B", ["A"]),
    row("C", ["B"]),
    row("D", ["A", "C"]),
    row("E", ["F"]),
    row("F", ["E"]),
  ];
  const holders = holdersOf(rows.map((one) => ({ ...one, state: states[one.id] })));
  expect([holders.get("B"), holders.get("C"), holders.get("D")]).toEqual([undefined, ["B"], ["B"]]);
});

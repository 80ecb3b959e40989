import { expect, test } from "vitest";
import type { PlanRow, RowGoal, WavePlan } from "../../../shared/wave/wave-plan.ts";
import { splitPaths } from "../../ui/split-paths.ts";
import { cycleBy, moved, nextId, removed, renamed, withRow } from "./edits.ts";
import { mergePlans } from "./merge.ts";

const row = (id: string, ...dependsOn: string[]): PlanRow => ({
  id,
  title: id,
  dependsOn,
  goal: { outcome: "Old" },
});
const base: WavePlan = {
  name: "Drafts",
  decisions: [{ question: "Where?", answer: "SQLite", rows: ["A"] }],
  rows: [row("A"), row("B", "A"), row("C", "B")],
};
const withFirstGoal = (goal: Partial<RowGoal>) => withRow(base, 0, { goal: { outcome: "Old", ...goal } });
const idsOf = ({ rows }: WavePlan) => rows.map(({ id }) => id).join("");

test("changes to different fields of a plan are all kept", () => {
  const mine = withRow(moved(withFirstGoal({ context: "Mine" }), 2, 0), 0, { dependsOn: ["B", "A"] });
  const theirs = withRow({ ...withFirstGoal({ stop: "Theirs" }), name: "New" }, 2, { dependsOn: [] });
  const merged = mergePlans(base, mine, { ...theirs, rows: [...theirs.rows, row("D")] });
  expect([merged.name, idsOf(merged)]).toEqual(["New", "CABD"]);
  expect(merged.rows[0]?.dependsOn).toEqual(["A"]);
  expect(merged.rows[1]?.goal).toEqual({ outcome: "Old", context: "Mine", stop: "Theirs" });
});

test("two changes to one text keep both, but two authorizations are never joined", () => {
  const mine = withFirstGoal({ outcome: "Mine", authorization: "Do not push." });
  const theirs = withFirstGoal({ outcome: "Theirs", authorization: "You may commit." });
  expect(mergePlans(base, mine, theirs).rows[0]?.goal).toEqual({
    outcome: "Theirs\n\nMine",
    authorization: "Do not push.",
  });
});

test("a row that one side changes outlives its removal by the other, and two new rows stay two", () => {
  const [changed, without] = [withRow(base, 2, { title: "Changed" }), removed(base, 2)];
  expect(mergePlans(base, changed, without).rows[2]?.title).toBe("Changed");
  expect(mergePlans(base, without, changed).rows[2]?.title).toBe("Changed");
  expect(idsOf(mergePlans(base, without, withFirstGoal({ outcome: "New" })))).toBe("AB");
  const adding = (title: string) => ({ ...base, rows: [...base.rows, { ...row("D"), title }] });
  expect(idsOf(mergePlans(base, adding("Mine"), adding("Theirs")))).toBe("ABCDD");
});

test("what names a row follows its renaming and its removal", () => {
  expect(renamed(base, 0, "Z")).toMatchObject({
    decisions: [{ rows: ["Z"] }],
    rows: [{ id: "Z" }, { dependsOn: ["Z"] }, {}],
  });
  expect(removed(base, 0)).toMatchObject({ decisions: [{ rows: [] }], rows: [{ dependsOn: [] }, {}] });
  expect(cycleBy(base.rows, "A", "C")).toEqual(["A", "C", "B", "A"]);
  expect(cycleBy(base.rows, "C", "A")).toBeUndefined();
  expect([nextId([]), nextId(["T9", "T2"]), nextId(["P1", "login"])]).toEqual(["P1", "T10", "P2"]);
  expect(splitPaths("src/{a,b}/*.ts, docs,")).toEqual(["src/{a,b}/*.ts", "docs"]);
});

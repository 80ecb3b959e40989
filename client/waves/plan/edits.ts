import { cycleThrough } from "../../../shared/cycle.ts";
import type { Executor, PlanRow, RowGoal, WavePlan } from "../../../shared/wave/wave-plan.ts";

export const UNTITLED = "Untitled";

/** Spread first, it clears what the executor before had. */
export const NO_EXECUTOR: Executor = {
  preset: undefined,
  provider: undefined,
  model: undefined,
  mode: undefined,
  headless: undefined,
};

export const withRow = (plan: WavePlan, at: number, change: Partial<PlanRow>): WavePlan => ({
  ...plan,
  rows: plan.rows.map((row, index) => (index === at ? { ...row, ...change } : row)),
});

export const withGoal = (row: PlanRow, change: Partial<RowGoal>): PlanRow => ({
  ...row,
  goal: { ...row.goal, ...change },
});

/** "P4" after "P3". It is none of `taken`. */
export function nextId(taken: string[]) {
  const prefix = /^(\D*)\d+$/.exec(taken.at(-1) ?? "")?.[1] ?? "P";
  const numbers = taken.map((id) => (id.startsWith(prefix) ? Number(id.slice(prefix.length)) : 0));
  return `${prefix}${Math.max(0, ...numbers.filter((number) => Number.isSafeInteger(number + 1))) + 1}`;
}

export const inserted = (plan: WavePlan, at: number, row: PlanRow): WavePlan => ({
  ...plan,
  rows: plan.rows.toSpliced(at, 0, row),
});

export const moved = (plan: WavePlan, from: number, to: number): WavePlan => ({
  ...plan,
  rows: plan.rows.toSpliced(from, 1).toSpliced(to, 0, ...plan.rows.slice(from, from + 1)),
});

/** Puts `ids` wherever `id` is named, unless another row still has that id. */
function repointed(plan: WavePlan, id: string | undefined, ids: string[]): WavePlan {
  if (id === undefined || plan.rows.some((row) => row.id === id)) return plan;
  const within = (names: string[]) => names.flatMap((name) => (name === id ? ids : name));
  return {
    ...plan,
    rows: plan.rows.map((row) =>
      row.dependsOn.includes(id) ? { ...row, dependsOn: within(row.dependsOn) } : row,
    ),
    decisions: plan.decisions?.map((decision) => ({
      ...decision,
      rows: decision.rows && within(decision.rows),
    })),
  };
}

export const renamed = (plan: WavePlan, at: number, id: string) =>
  repointed(withRow(plan, at, { id }), plan.rows[at]?.id, [id]);

export const removed = (plan: WavePlan, at: number) =>
  repointed({ ...plan, rows: plan.rows.toSpliced(at, 1) }, plan.rows[at]?.id, []);

export const tidyRow = (row: PlanRow): PlanRow => ({
  ...row,
  title: row.title.trim() || UNTITLED,
  goal: Object.assign(
    { ...row.goal, verify: row.goal.verify?.map((command) => command.trim()).filter(Boolean) },
    ...Object.entries(row.goal).map(([name, text]) => typeof text === "string" && { [name]: text.trim() }),
  ),
});

/** As the server keeps it. A field that is still blank does not hold up saving the rest. */
export const tidy = (plan: WavePlan): WavePlan => ({
  ...plan,
  name: plan.name.trim() || UNTITLED,
  description: plan.description?.trim(),
  rows: plan.rows.map(tidyRow),
});

/** The shortest cycle that `id` would close by waiting for `on`: each waits for the next. */
export function cycleBy(rows: PlanRow[], id: string, on: string) {
  const waitsFor = new Map(rows.map((row) => [row.id, row.dependsOn]));
  return cycleThrough(id, [on], (from) => waitsFor.get(from) ?? []);
}

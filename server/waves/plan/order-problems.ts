import { groupBy } from "../../../shared/collections.ts";
import { cycleThrough } from "../../../shared/cycle.ts";
import { named } from "../../../shared/text.ts";
import { phasesOf } from "../../../shared/wave/wave-graph.ts";
import type { PlanProblem, PlanRow } from "../../../shared/wave/wave-plan.ts";

/** Cycles through any of `starts` that share no member, since one wrong dependency can close hundreds. */
export function cyclesFrom(starts: string[], stepsFrom: (id: string) => string[]) {
  const told = new Set<string>();
  return starts.flatMap((id) => {
    const cycle = told.has(id) ? undefined : cycleThrough(id, stepsFrom(id), stepsFrom);
    if (!cycle || cycle.some((member) => told.has(member))) return [];
    for (const member of cycle) told.add(member);
    return [cycle];
  });
}

function cycles(rows: PlanRow[]): PlanProblem[] {
  const awaited = new Map(rows.map(({ id, dependsOn }) => [id, dependsOn.filter((other) => other !== id)]));
  const ordered = new Set(phasesOf(rows).flat());
  const stuck = [...awaited.keys()].filter((id) => !ordered.has(id));
  return cyclesFrom(stuck, (id) => awaited.get(id) ?? []).map((cycle) => ({
    rows: cycle.slice(1),
    message: `These dependencies make a cycle: ${cycle.join(" → ")}. Drop one of them.`,
  }));
}

/** What keeps the rows from being put in an order. */
export function orderProblems(rows: PlanRow[]): PlanProblem[] {
  const byId = groupBy(rows, ({ id }) => id);
  const repeated = [...byId]
    .filter(([, same]) => same.length > 1)
    .map(([id, { length }]) => ({ rows: [id], message: `${length} rows have this id. Give each its own.` }));
  const dangling = rows.flatMap(({ id, dependsOn }) => {
    const unknown = dependsOn.filter((other) => !byId.has(other)).map((other) => `"${other}"`);
    return [
      dependsOn.includes(id) && "It depends on itself, which is a cycle. Drop that dependency.",
      unknown.length > 0 && `It depends on ${named(unknown)}, and no row has such an id. Mend or drop that.`,
    ].flatMap((message) => (message ? { rows: [id], message } : []));
  });
  return [...repeated, ...dangling, ...cycles(rows)];
}

import type { PlanRow } from "./wave-plan.ts";

export type Shape = "parallel" | "chain" | "phases";

type Node = Pick<PlanRow, "id" | "dependsOn">;

/** Each row stands one phase after its last dependency. Rows on or behind a cycle are left out. */
export function phasesOf(rows: Node[]) {
  const waiting = new Map(rows.map(({ id, dependsOn }) => [id, dependsOn]));
  const phases: string[][] = [];
  for (;;) {
    const free = [...waiting].filter(([, on]) => !on.some((id) => waiting.has(id))).map(([id]) => id);
    if (free.length === 0) return phases;
    for (const id of free) waiting.delete(id);
    phases.push(free);
  }
}

export function shapeOf(rows: Node[]): Shape {
  const phases = phasesOf(rows);
  if (phases.length <= 1) return "parallel";
  return phases.every(({ length }) => length === 1) ? "chain" : "phases";
}

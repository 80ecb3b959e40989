export type Steps = (id: string) => string[];

/** The way from `id` through `firstSteps` back to `id`, if there is one. */
export function cycleThrough(id: string, firstSteps: string[], stepsFrom: Steps) {
  const reachedFrom = new Map(firstSteps.map((step) => [step, id]));
  for (const [current] of reachedFrom) {
    if (current === id) break;
    for (const next of stepsFrom(current)) if (!reachedFrom.has(next)) reachedFrom.set(next, current);
  }
  if (!reachedFrom.has(id)) return undefined;
  const cycle = [id];
  for (let at = reachedFrom.get(id); at && at !== id; at = reachedFrom.get(at)) cycle.push(at);
  return [...cycle, id].reverse();
}

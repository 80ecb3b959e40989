import { MusterError } from "../../shared/error.ts";
import { headline, shortId } from "../../shared/text.ts";
import type { Db } from "../store/database.ts";
import { candidatesFor } from "../store/ids.ts";

type Steps = (id: string) => string[];

const NAMES_SHOWN = 20;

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

function titleOf(db: Db, id: string) {
  const [found] = (["ticket", "epic", "goal"] as const).flatMap((kind) => candidatesFor(db, kind, id));
  return `"${headline(found?.label ?? "", 40)}"${found?.deletedAt ? ", which is deleted" : ""}`;
}

/** The steps include those through deleted items, so that restoring one can never close a cycle. */
export function refuseCycle(db: Db, id: string, firstSteps: string[], stepsFrom: Steps, advice: string) {
  const cycle = cycleThrough(id, firstSteps, stepsFrom);
  if (!cycle) return;
  const titles = cycle
    .slice(0, -1)
    .slice(0, NAMES_SHOWN)
    .map((member) => titleOf(db, member));
  throw new MusterError(
    "refused",
    `That would make a cycle: ${cycle.map(shortId).join(" → ")} (${titles.join("; ")}). ${advice}`,
  );
}

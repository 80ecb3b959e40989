import { addTo } from "../../../shared/collections.ts";
import { pathsOverlap } from "../../../shared/paths.ts";
import { named } from "../../../shared/text.ts";
import { phasesOf } from "../../../shared/wave/wave-graph.ts";
import type { PlanProblem, PlanRow } from "../../../shared/wave/wave-plan.ts";

// The page asks as a person types, and the server has other work.
const MAX_COMPARISONS = 20_000;
const PATHS_NAMED = 5;

const TOO_MANY: PlanProblem = {
  message: "The rows own too many globs to compare them all, so more of them may share files.",
  isNote: true,
};

/** Sets of rows are bits. For each row: its own, and those that neither wait for it nor are waited for. */
function sideBySide(rows: PlanRow[]) {
  const order = phasesOf(rows).flat();
  const awaited = new Map(rows.map(({ id, dependsOn }) => [id, dependsOn]));
  const places = new Map(order.map((id, at) => [id, { id, bit: 1n << BigInt(at), before: 0n, after: 0n }]));
  const directly = (id: string) => (awaited.get(id) ?? []).flatMap((other) => places.get(other) ?? []);
  for (const place of places.values())
    for (const earlier of directly(place.id)) place.before |= earlier.before | earlier.bit;
  for (const place of [...places.values()].reverse())
    for (const earlier of directly(place.id)) earlier.after |= place.after | place.bit;
  return [...places.values()].map(({ id, bit, before, after }) => ({
    id,
    bit,
    beside: ~(bit | before | after),
  }));
}

/** Two paths can overlap only if one's fixed start begins the other's. */
const fixedStart = (path: string) =>
  path
    .replace(/[*?{].*/s, "")
    .split(/[\\/]/)
    .filter((name) => name !== "" && name !== ".")
    .join("/");

/** Notes on the rows that can be at work at once, and own the same paths. */
export function sharedPathNotes(rows: PlanRow[]): PlanProblem[] {
  const places = sideBySide(rows);
  const pathsOf = new Map(rows.map(({ id, paths }) => [id, paths]));
  const owned = new Map<string, { owners: bigint; beside: bigint }>();
  for (const { id, bit, beside } of places)
    for (const path of pathsOf.get(id) ?? []) {
      const known = owned.get(path) ?? { owners: 0n, beside: 0n };
      owned.set(path, { owners: known.owners | bit, beside: known.beside | beside });
    }
  const sorted = [...owned]
    .map(([path, sets]) => ({ path, start: fixedStart(path), ...sets }))
    .sort((a, b) => Number(a.start > b.start) - Number(a.start < b.start));

  const pathsByRows = new Map<bigint, string[]>();
  let left = MAX_COMPARISONS;
  for (const [first, one] of sorted.entries()) {
    let clashing = one.owners & one.beside;
    for (let at = first + 1; left > 0; at++, left--) {
      const other = sorted[at];
      if (!other?.start.startsWith(one.start)) break;
      if (one.beside & other.owners && pathsOverlap(one.path, other.path))
        clashing |= (one.beside & other.owners) | (other.beside & one.owners);
    }
    if (clashing) addTo(pathsByRows, clashing, one.path);
  }
  const notes = [...pathsByRows].map(([clashing, paths]) => ({
    rows: places.filter(({ bit }) => bit & clashing).map(({ id }) => id),
    message: `They can run side by side, and their paths overlap in ${named(paths, PATHS_NAMED)}. To avoid a conflict, let one depend on the other.`,
    isNote: true,
  }));
  return left > 0 ? notes : [...notes, TOO_MANY];
}

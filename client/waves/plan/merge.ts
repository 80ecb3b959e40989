import { isObject } from "../../../shared/collections.ts";
import { RowGoal, type WavePlan } from "../../../shared/wave/wave-plan.ts";

const LINES = ["name", "title"];
// Two authorizations joined would be words that nobody said.
const PROSE = [
  ...Object.keys(RowGoal.entries).filter((name) => name !== "authorization"),
  "description",
  "answer",
];

const keysOf = (a: object, b: object) => [...new Set([...Object.keys(a), ...Object.keys(b)])];

/** Equal as JSON, in whatever order the fields are. */
export function isSame(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (Array.isArray(a) && Array.isArray(b))
    return a.length === b.length && a.every((item, at) => isSame(item, b[at]));
  return isObject(a) && isObject(b) && keysOf(a, b).every((key) => isSame(a[key], b[key]));
}

/** A row goes by its id, a decision by its id or its question, and a text by itself. Twins are counted. */
function byName(list: unknown) {
  const named = new Map<string, unknown>();
  for (const item of Array.isArray(list) ? list : []) {
    let name = String(isObject(item) ? (item.id ?? item.question) : item);
    while (named.has(name)) name += "\0";
    named.set(name, item);
  }
  return named;
}

function mergeLists(...lists: [unknown, unknown, unknown]) {
  const [base, mine, theirs] = [byName(lists[0]), byName(lists[1]), byName(lists[2])];
  const isMyOrder = !isSame(
    [...mine.keys()].filter((name) => base.has(name)),
    [...base.keys()].filter((name) => mine.has(name)),
  );
  const names = new Set((isMyOrder ? [mine, theirs] : [theirs, mine]).flatMap((side) => [...side.keys()]));
  return [...names].flatMap((name) => {
    const [before, own, other] = [base.get(name), mine.get(name), theirs.get(name)];
    const areTwo = before === undefined && !isSame(own, other);
    return (areTwo ? [other, own] : [merge(before, own, other)]).filter((item) => item !== undefined);
  });
}

function keepBoth(theirs: string, mine: string, between: string) {
  if (mine.includes(theirs)) return mine;
  return theirs.includes(mine) ? theirs : `${theirs}${between}${mine}`;
}

function merge(base: unknown, mine: unknown, theirs: unknown, field = ""): unknown {
  if (isSame(mine, theirs) || isSame(base, theirs)) return mine;
  if (isSame(base, mine)) return theirs;
  if (Array.isArray(mine) || Array.isArray(theirs)) return mergeLists(base, mine, theirs);
  if (isObject(mine) && isObject(theirs)) {
    const before = isObject(base) ? base : {};
    return Object.fromEntries(
      keysOf(mine, theirs).map((key) => [key, merge(before[key], mine[key], theirs[key], key)]),
    );
  }
  // What one side has changed outlives its removal by the other.
  if (isObject(theirs)) return theirs;
  if (![...LINES, ...PROSE].includes(field)) return mine;
  return keepBoth(String(theirs ?? ""), String(mine ?? ""), LINES.includes(field) ? " / " : "\n\n");
}

/** Both sides' changes to `base`. Where both changed a text, both texts stay; of two choices, mine does. */
export const mergePlans = (base: WavePlan, mine: WavePlan, theirs: WavePlan) =>
  merge(base, mine, theirs) as WavePlan;

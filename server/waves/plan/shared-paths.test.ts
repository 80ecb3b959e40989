import { expect, test } from "vitest";
import { pathsOverlap } from "../../../shared/paths.ts";
import type { PlanRow } from "../../../shared/wave/wave-plan.ts";
import { sharedPathNotes } from "./shared-paths.ts";

const owning = (id: string, paths: string[], ...dependsOn: string[]): PlanRow => ({
  id,
  title: id,
  goal: { outcome: id },
  paths,
  dependsOn,
});
const flagged = (...rows: PlanRow[]) => sharedPathNotes(rows).map((note) => note.rows);

test("only rows that can run side by side are flagged", () => {
  const chain = [owning("A", ["src"]), owning("B", ["docs"], "A"), owning("C", ["src/cart.ts"], "B")];
  expect(flagged(...chain)).toEqual([]);
  expect(flagged(...chain, owning("D", ["src/pay.ts"], "A"))).toEqual([]);
  expect(flagged(...chain, owning("D", ["src/*.ts"], "A"))).toEqual([["D", "C"]]);
  expect(flagged(owning("A", ["src", "src/cart.ts"]), owning("B", ["srcs"]))).toEqual([]);
});

test("sorting the paths misses no overlap", () => {
  const paths = String.raw`. src ./src/ src\a src/a src/a.ts src/ab src-b src/a*/x src/*.ts src/{a,b}/x **/*.ts s?c/a docs/**`;
  for (const one of paths.split(" "))
    for (const other of paths.split(" "))
      expect(flagged(owning("A", [one]), owning("B", [other])).length > 0, `${one} ${other}`).toBe(
        pathsOverlap(one, other),
      );
});

test("200 rows get one note for a path, and too many globs are admitted", () => {
  const rows = (paths: (at: number) => string[]) =>
    Array.from({ length: 200 }, (_, at) => owning(`P${at}`, paths(at)));
  expect(flagged(...rows((at) => ["package.json", `src/${at}/*.ts`])).map((ids) => ids?.length)).toEqual([
    200,
  ]);
  const [note] = sharedPathNotes(rows((at) => [`**/a${at}.ts`, `**/b${at}.ts`]));
  expect(note?.message).toContain("too many globs");
});

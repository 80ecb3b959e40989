import { createPatch } from "diff";
import fc from "fast-check";
import { expect, test } from "vitest";
import { parseHunks, partsOf } from "./lines.ts";
import { changedWords, piecesOf } from "./pieces.ts";
import { findAgain, lineOf, numberOf, rowsOfParts } from "./rows.ts";
import { inTreeOrder, treeRows } from "./tree.ts";

const text = (lines) => lines.map((line) => `${line}\n`).join("");

function hunksOf(before, after) {
  const patch = createPatch("f", text(before), text(after), "", "", { context: 3 });
  return parseHunks(patch.slice(patch.indexOf("\n@@") + 1));
}
const rowsOf = (before, after) => rowsOfParts("f", partsOf(hunksOf(before, after), undefined), false);

test("each view has every line of both files once, with its number, whatever context was asked for", () => {
  const edits = fc.array(
    fc.tuple(fc.nat(60), fc.nat(3), fc.array(fc.constantFrom("x", "", "@@ -1 +1 @@", "\\ y"))),
  );
  const ranges = fc.array(fc.tuple(fc.integer({ min: -2, max: 70 }), fc.nat(70)), { maxLength: 4 });
  fc.assert(
    fc.property(edits, ranges, fc.boolean(), (changes, asked, isSplit) => {
      const old = Array.from({ length: 60 }, (_, at) => `line ${at + 1}`);
      const files = { old, new: [...old] };
      for (const [at, count, added] of changes) files.new.splice(at, count, ...added);
      fc.pre(text(old) !== text(files.new));
      const rows = rowsOfParts("f", partsOf(hunksOf(old, files.new), { lines: old, ranges: asked }), isSplit);
      for (const side of ["old", "new"]) {
        const seen = rows.flatMap((row) =>
          row.type === "gap"
            ? old
                .slice(row.gap.old - 1, row.gap.old - 1 + row.gap.count)
                .map((line, at) => [row.gap[side] + at, line])
            : lineOf(row, side)
              ? [[numberOf(row, side), lineOf(row, side).text]]
              : [],
        );
        expect(seen).toEqual(files[side].map((line, at) => [at + 1, line]));
      }
    }),
  );
});

test("the reader's line is found again after an edit above it, among lines like it", () => {
  const block = (name) => [`function ${name}() {`, "  return;", "}"];
  const before = rowsOf(["top"], ["top", ...["a", "b", "c"].flatMap(block)]);
  const after = rowsOf(["top"], ["top", ...["new", "a", "b", "c"].flatMap(block)]);
  const inB = before.find((row) => numberOf(row, "new") === 6);
  expect(numberOf(after[findAgain(inB, before, after)], "new")).toBe(9);
});

test("changed words are marked, but not in a line that is wholly another", () => {
  const marked = (old, now) =>
    hunksOf([old], [now])[0].lines.map((line) => changedWords(line).map((span) => line.text.slice(...span)));
  expect(marked("const größe = sum(a);", "const größer = sum(a, b);")).toEqual([
    ["größe"],
    ["größer", ", b"],
  ]);
  expect(marked("return first;", "throw new Error();")).toEqual([[], []]);
  const pieces = piecesOf("ab\u202ecd", [{ end: 4, color: "red" }], [[1, 2]], []);
  expect(pieces.map((piece) => [piece.text, piece.color, piece.isChanged, piece.isHidden])).toEqual([
    ["a", "red", false, false],
    ["b", "red", true, false],
    ["\u202e", "red", false, true],
    ["c", "red", false, false],
    ["d", undefined, false, false],
  ]);
});

test("the tree puts folders first, joins lone ones, and can hold a file and a folder of one name", () => {
  const paths = inTreeOrder(["a", "z/y/2", "a/b", "z/y/1", "z/y/x/3"]);
  const shown = (closed) =>
    treeRows(paths, new Set(closed)).map(({ name, depth }) => " ".repeat(depth) + name);
  expect(shown([])).toEqual(["a", " b", "z/y", " x", "  3", " 1", " 2", "a"]);
  expect(shown(["z/y/"])).toEqual(["a", " b", "z/y", "a"]);
});

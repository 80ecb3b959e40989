import fc from "fast-check";
import { expect, test } from "vitest";
import { FIELDS } from "../../../shared/request/request-draft.ts";
import { blocksOf, passagesOf, piecesOf } from "./passages.ts";

const unit = fc.constantFrom("a", " ", "\n", "😀".repeat(900), "word ".repeat(500));
const texts = fc.array(unit, { minLength: 1, maxLength: 12 }).map((units) => units.join(""));

test("the pieces are the whole text, and each field's marks are exactly its citation", () => {
  fc.assert(
    fc.property(
      texts,
      fc.array(fc.tuple(fc.nat(), fc.nat()), { minLength: 6, maxLength: 6 }),
      (text, pairs) => {
        const spans = pairs.map((pair) => {
          const [start = 0, end = 0] = pair.map((at) => at % (text.length + 1)).sort((a, b) => a - b);
          return { start, end };
        });
        const cited = FIELDS.map((field, index) => ({ start: 0, end: 0, ...spans[index], field }));
        const pieces = passagesOf(text, spans.slice(-1))
          .flatMap((passage) => blocksOf(text, passage))
          .flatMap((block) => piecesOf(block, cited));
        const joined = (some: typeof pieces) => some.map(({ start, end }) => text.slice(start, end)).join("");

        expect(joined(pieces)).toBe(text);
        for (const { field, start, end } of cited)
          expect(joined(pieces.filter(({ fields }) => fields.includes(field)))).toBe(text.slice(start, end));
      },
    ),
  );
});

test("a long line without spaces is cut between characters", () => {
  const text = `a${"😀".repeat(5000)}`;
  const blocks = blocksOf(text, { start: 0, end: text.length });
  expect(blocks.length).toBe(3);
  for (const { start, end } of blocks) expect(text.slice(start, end)).not.toMatch(/\p{Surrogate}/u);
});

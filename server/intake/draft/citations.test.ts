import fc from "fast-check";
import { expect, test } from "vitest";
import { citingFrom } from "./citations.ts";

function marked(text: string, quote: string) {
  const [{ found }] = citingFrom([{ id: "part", text }])([quote]);
  return found && text.slice(found.start, found.end);
}

test.for([
  ["Hi.\n> > The export\n> > stops  early.", "the EXPORT stops early", "The export\n> > stops  early"],
  ["It’s “broken” – badly…", 'It\'s "broken" - badly...', "It’s “broken” – badly…"],
  ["🚀 Die Straße zum Cafe\u0301 🚀.", "STRASSE zum café 🚀", "Straße zum Cafe\u0301 🚀"],
  ["It stops, and then it hangs", '"…it stops."', "It stops"],
  ["导出在一千行\n之后停止。", "一千行之后", "一千行\n之后"],
  ["It is unsafe, not safe", "safe", "safe"],
  ["It is unsafe", "safe", null],
  ["It takes 1000 rows", "100", null],
  ["Only if a > b", "a b", null],
  ["Well, then.", ".", null],
])("in %j, %j marks %j", ([text, quote, words]) => {
  expect(marked(text, quote)).toBe(words);
});

test("a quote is found in a later part, and each counts once", () => {
  const cite = citingFrom([
    { id: "request", text: "It stops." },
    { id: "answer", text: "Ask billing." },
  ]);
  expect(cite(["billing", " billing ", "", "sales"])).toEqual([
    { quote: "billing", found: { part: "answer", start: 4, end: 11 } },
    { quote: "sales", found: null },
  ]);
});

test("a source and a quote that repeat themselves take linear time", {
  tags: ["full"],
  timeout: 10_000,
}, () => {
  const half = "a ".repeat(100_000);
  expect(marked("a ".repeat(500_000), `${half}b ${half}`)).toBeNull();
});

test("a quote marks the first run of its words, however the source is wrapped and quoted", () => {
  const words = fc.array(fc.constantFrom("no", "not", "nothing", "été"), { minLength: 1, maxLength: 3 });
  const gap = fc.constantFrom(" ", "\u00a0 ", "\n", "\n> > ");
  const source = fc
    .array(fc.tuple(words, gap))
    .map((runs) => runs.flatMap(([run, by]) => run.map((word) => [word, by])));
  fc.assert(
    fc.property(source, words, (pairs, wanted) => {
      const at = pairs.findIndex((_, from) =>
        wanted.every((word, index) => pairs[from + index]?.[0] === word),
      );
      const run = pairs
        .slice(at, at + wanted.length)
        .flat()
        .slice(0, -1);
      const quote = `“${wanted.join(" ").toUpperCase().normalize("NFD")}.”`;
      expect(marked(pairs.flat().join(""), quote)).toBe(at < 0 ? null : run.join(""));
    }),
    { seed: 1, numRuns: 200 },
  );
});

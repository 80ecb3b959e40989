import fc from "fast-check";
import { expect, test } from "vitest";
import { fillVariables, isEmpty, variablesIn } from "./variables.ts";

const VALUES = { a: "{{größe}}", größe: "$& \\", "steps.Run it.data": "" };

/** What is written, what it becomes, and the variable that it names. */
const piece = fc.oneof(
  fc
    .tuple(fc.constantFrom(...Object.keys(VALUES), "absent"), fc.constantFrom("", " ", "  "))
    .map(([name, pad]) => [`{{${pad}${name}${pad}}}`, VALUES[name] ?? `{{${pad}${name}${pad}}}`, name]),
  fc.constant(["\\{{a}}", "{{a}}"]),
  fc.constantFrom("a", "\n", "{ ", "}", "{{.Id}}", '{{ a: "b" }}', "{{a.\n}}").map((text) => [text, text]),
);

test("a prompt is filled in piece by piece, whatever stands beside a variable", () => {
  fc.assert(
    fc.property(fc.array(piece), (pieces) => {
      const [written, filled] = [0, 1].map((side) => pieces.map((one) => one[side]).join(""));
      expect(fillVariables(written, (name) => VALUES[name])).toBe(filled);
      expect(variablesIn(written)).toEqual(pieces.flatMap(([, , name]) => name ?? []));
    }),
    { seed: 1 },
  );
});

test("a megabyte of spaces hides neither a variable nor a word", () => {
  const spaces = " ".repeat(2 ** 20);
  expect(variablesIn(`{{a.${spaces}{{b}}`)).toEqual(["b"]);
  expect([isEmpty(`${spaces}x`), isEmpty(`${spaces}False\n`)]).toEqual([false, true]);
});

import fc from "fast-check";
import { expect, test } from "vitest";
import { renameInput } from "./references.ts";

const renamed = (prompt: string) =>
  renameInput({ name: "c", steps: [{ kind: "agent", name: "s", prompt }] }, "old", "$&").steps[0].prompt;

test("renaming an input changes its variables, and nothing else in a prompt", () => {
  const variables = ["{{old}}", "{{ old  }}"];
  const others = ["old", "\\{{old}}", "{{older}}", "{{ }}", "{ ", "}", "\n"];
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...variables, ...others)), (pieces) => {
      const wanted = pieces.map((one) => (variables.includes(one) ? one.replace("old", () => "$&") : one));
      expect(renamed(pieces.join(""))).toBe(wanted.join(""));
    }),
    { seed: 1 },
  );
});

test("braces before a megabyte of spaces hold nothing up", () => {
  expect(renamed(`{{${" ".repeat(2 ** 20)}{{old}}`).slice(-6)).toBe("{{$&}}");
});

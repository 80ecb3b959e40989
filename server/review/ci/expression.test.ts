import fc from "fast-check";
import { expect, test } from "vitest";
import { condition, filled } from "./expression.ts";

const CONTEXTS = { matrix: { os: "Linux", node: 22, slow: true } };
const UNKNOWN = "secrets.token";
const VALUES = {
  null: null,
  true: true,
  false: false,
  0: 0,
  1: 1,
  22: 22,
  "''": "",
  "'22'": "22",
  "'LINUX'": "LINUX",
  "'it''s && (so)'": "it's && (so)",
  "matrix.os": "Linux",
  "matrix.node": 22,
  "matrix.slow": true,
  "matrix.absent": null,
};
const BINDING = { "||": 1, "&&": 2, "==": 3, "!=": 3, "!": 4 };

const { tree } = fc.letrec((tie) => ({
  tree: fc.oneof(
    { maxDepth: 4 },
    fc.constantFrom(UNKNOWN, ...Object.keys(VALUES)),
    fc.tuple(fc.constant("!"), tie("tree")),
    fc.tuple(fc.constantFrom("||", "&&"), tie("tree"), tie("tree")),
    fc.tuple(fc.constantFrom("==", "!="), tie("tree"), tie("tree")),
  ),
}));

/** With no brackets where the operators' precedence does their work. */
function written(node, outer = 0) {
  if (typeof node === "string") return node;
  const [operator, ...operands] = node;
  const parts = operands.map((operand) => written(operand, BINDING[operator]));
  const text = operator === "!" ? `!${parts[0]}` : parts.join(` ${operator} `);
  return BINDING[operator] > outer ? text : `(${text})`;
}

/** As GitHub documents it: text ignores case, and values of two types are compared as numbers. */
function meaning(node, unknown) {
  if (typeof node === "string") return node === UNKNOWN ? unknown : VALUES[node];
  const [operator, ...operands] = node;
  const [left, right] = operands.map((operand) => meaning(operand, unknown));
  const areTexts = typeof left === "string" && typeof right === "string";
  const isSame = areTexts ? left.toLowerCase() === right.toLowerCase() : Number(left) === Number(right);
  return { "!": !left, "&&": left && right, "||": left || right, "==": isSame, "!=": !isSame }[operator];
}

test("a condition is read as GitHub would, or left open if it rests on what only a run knows", () => {
  fc.assert(
    fc.property(tree, fc.constantFrom(...Object.values(VALUES)), (node, unknown) => {
      const text = written(node);
      const value = condition(`\${{ ${text} }}`, CONTEXTS);
      if (!text.includes(UNKNOWN)) expect(value, text).toBe(meaning(node));
      else if (value !== undefined) expect(Boolean(value), text).toBe(Boolean(meaning(node, unknown)));
    }),
    { seed: 1, numRuns: 500 },
  );
});

test("a megabyte of braces that never close stays as it is", () => {
  const text = "${{".repeat(350_000);
  expect(filled(text, CONTEXTS) === text).toBe(true);
});

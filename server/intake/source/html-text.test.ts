import fc from "fast-check";
import { expect, test } from "vitest";
import { htmlText } from "./html-text.ts";

const SHOWN = ["div", "p", "b", "pre", "blockquote"];
const HIDDEN = ["div hidden", 'span style="display: none"', "template"];

const { node } = fc.letrec((tie) => ({
  node: fc.oneof(
    { maxDepth: 4 },
    fc.constantFrom("one", "é🚀", "<b>", "&amp;"),
    fc.tuple(fc.constantFrom(...SHOWN, ...HIDDEN), fc.array(tie("node"), { maxLength: 3 })),
  ),
}));

function htmlOf(part) {
  if (typeof part === "string") return ` ${part.replace("&", "&amp;").replace("<", "&lt;")} `;
  const [tag, children] = part;
  // A paragraph can hold no block.
  const name = tag === "p" && children.some(Array.isArray) ? "div" : tag;
  return `<${name}>${children.map(htmlOf).join("")}</${name.split(" ")[0]}>`;
}

/** Each word in sight, with the number of quotations around it. */
function wordsOf(part, depth = 0) {
  if (typeof part === "string") return [[part, depth]];
  const [tag, children] = part;
  return HIDDEN.includes(tag)
    ? []
    : children.flatMap((child) => wordsOf(child, depth + Number(tag === "blockquote")));
}

test("the text has the words in sight, in order, each under as many marks as it is quoted", () => {
  fc.assert(
    fc.property(fc.array(node), (nodes) => {
      const lines = htmlText(nodes.map(htmlOf).join("")).split("\n");
      const read = lines.flatMap((line) => {
        const parts = line.split(" ").filter(Boolean);
        const words = parts.filter((part) => part !== ">");
        return words.map((word) => [word, parts.length - words.length]);
      });
      expect(read).toEqual(nodes.flatMap((one) => wordsOf(one)));
    }),
    { seed: 1 },
  );
});

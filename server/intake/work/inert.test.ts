import fc from "fast-check";
import MarkdownIt from "markdown-it";
import { expect, test } from "vitest";
import { effectsOfIssue } from "../../../e2e/fixtures/forge/repository.ts";
import { markerOf } from "./action.ts";
import { inertText, inertTitle } from "./inert.ts";

const ACTIVE = [
  "\n/close",
  "\n/assign @me",
  "@all",
  "&#64;all",
  "Fixes #1",
  "acme/shop#2",
  "!3",
  "GH-4",
  "%v2",
  "~bug",
  "https://example.com/acme/shop/issues/5",
  "0a1b2c3d4e5f6a7b",
  "![x](x.png)",
  "<img src=x>",
  "[a](b)",
];
const MARKER = markerOf("1");

test("no text of a request sets anything off at a forge, or poses as its marker", () => {
  for (const text of ACTIVE) expect(effectsOfIssue("", ` ${text}`), text).not.toEqual([]);
  const pieces = [...ACTIVE, MARKER, "`", "```", "\\", "\n", "\n\n", " ", "    ", "- ", "#", "---", "|", "a"];
  const texts = fc.array(fc.constantFrom(...pieces), { maxLength: 8 }).map((parts) => parts.join(""));
  fc.assert(
    fc.property(texts, (text) => {
      const body = `${inertText(text)}\n\n- [ ] ${inertText(text.replaceAll("\n", " "))}`;
      expect(effectsOfIssue(inertTitle(text.replaceAll("\n", " ")), body)).toEqual([]);
      expect(body.split("\n").map((line) => line.trim())).not.toContain(MARKER);
    }),
    { numRuns: 400, seed: 1 },
  );
});

test("the text reads as it was written", () => {
  const text =
    "# Hi @all\n/close *now*, see #1 and <b>\n---\nat https://example.com/a_b?c=1&d, in `cart_total`";
  const shown = new MarkdownIt().render(inertText(text)).replaceAll("\u2060", "");
  expect(shown).toBe(
    "<p># Hi @all<br>\n/close *now*, see #1 and &lt;b&gt;<br>\n---<br>\nat <code>https://example.com/a_b?c=1&amp;d</code>, in <code>cart_total</code></p>\n",
  );
  expect(inertTitle("Fix the cart_total of *3* items")).toBe("Fix the cart_total of *3* items");
});

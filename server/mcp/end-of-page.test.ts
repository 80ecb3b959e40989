import { expect, test } from "vitest";
import { endOfPage } from "./end-of-page.ts";

test.for([
  ["Latin letters", "x".repeat(50_000), 20_001],
  ["Japanese", "語".repeat(50_000), 6667],
  ["an emoji across the edge", `${"x".repeat(20_000)}🚀`, 20_000],
  ["little", "short", 5],
] as const)("a page of %s has whole characters and at most 20,000 bytes", ([, text, end]) => {
  expect(endOfPage(text, 1)).toBe(end);
});

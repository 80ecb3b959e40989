import { readFileSync } from "node:fs";
import { expect, test } from "../../../e2e/fixtures/vitest.ts";
import { outputFile } from "./output.ts";

async function handedOn(muster, command) {
  const { run } = await muster.runCombo([{ kind: "check", command }], "--wait");
  const [{ agent, handoff }] = run.attempts;
  return { ...handoff.tail, whole: () => readFileSync(outputFile(muster.home, agent), "utf8") };
}

test.for([
  ["in place", "\\r"],
  ["on a line each", "\\n"],
])("ten thousand spinner frames %s evict nothing", async ([, end], { muster }) => {
  const spin = `i=0; while [ $i -lt 5000 ]; do printf '⠋ Busy %s${end}⠙ Busy %s${end}' $i $i; i=$((i+1)); done`;
  const { text, label } = await handedOn(muster, `echo first; ${spin}; echo; echo last`);
  expect(text).toMatch(/^first\n⠙ Busy 4999\n+last$/);
  expect(label).not.toBe("truncated");
});

test("a long output is cut in the tail, and whole in its file", async ({ muster }) => {
  const { text, label, total, whole } = await handedOn(muster, "seq 100000 129999");
  expect([label, text.slice(0, 7), text.slice(-7)]).toEqual(["truncated", "129715\n", "\n129999"]);
  expect(total / 210_000).toBeCloseTo(1, 2);
  await expect.poll(() => whole().length).toBe(209_999);
});

test("the file says so when even it is cut", async ({ muster }) => {
  const { whole } = await handedOn(muster, "seq 150000");
  await expect.poll(() => whole().slice(0, 200)).toMatch(/^\[Muster: the 49969 rows before .*\n49970\n/);
});

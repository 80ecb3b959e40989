import { appendFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { scratchFolder } from "../store/test-store.ts";
import { transcriptReader } from "./transcript.ts";

const reply = fc.record({
  id: fc.nat(3),
  text: fc.constantFrom("", "é🚀\n", '"tokens":9'),
  usage: fc.record({ tokens: fc.nat(1000) }, { requiredKeys: [] }),
});

test("wherever a write is cut, the total is that of the whole lines, with each reply's last count", async () => {
  const file = join(scratchFolder(), "transcript.jsonl");
  const isFollowed = async (replies, sizes: number[]) => {
    writeFileSync(file, "");
    const read = transcriptReader(file, [{ add: ["usage.tokens"], subtract: [], per: "id" }]);
    const bytes = Buffer.from(replies.map((one) => `${JSON.stringify(one)}\n`).join(""));
    let written = 0;
    for (const size of [...sizes, bytes.length]) {
      appendFileSync(file, bytes.subarray(written, written + size));
      written += size;
      const whole = replies.slice(0, bytes.toString("utf8", 0, written).split("\n").length - 1);
      const counts = new Map(
        whole.flatMap(({ id, usage }) => ("tokens" in usage ? [[id, usage.tokens]] : [])),
      );
      const total = counts.size > 0 ? [...counts.values()].reduce((a, b) => a + b) : undefined;
      expect(await read()).toEqual([total]);
    }
  };
  await fc.assert(fc.asyncProperty(fc.array(reply), fc.array(fc.nat(90), { maxLength: 5 }), isFollowed), {
    seed: 1,
    numRuns: 25,
  });
});

import { expect, test } from "../fixtures/test.ts";
import { KILLS } from "./kills.ts";
import { soak } from "./soak.ts";

test.skip(process.platform !== "linux", "It reads /proc.");

for (const { name, tag, ...length } of [
  { name: "a short soak", tag: [], seed: 4, minutes: 0 },
  { name: "a longer soak", tag: ["@full"], seed: 1, minutes: 2 },
]) {
  test(`${name} loses no write, repeats no step and leaves no process`, { tag }, async ({
    muster,
    browser,
  }) => {
    test.setTimeout(600_000);
    const counts = await soak(muster, browser, { ...length, say: console.log });
    for (const kill of KILLS) expect(counts[`kills of ${kill}`]).toBeGreaterThan(0);
    for (const by of ["page", "API", "CLI", "MCP"]) expect(counts[`writes by ${by}`]).toBeGreaterThan(0);
  });
}

import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["{server,shared,client,scripts,e2e}/**/*.test.ts"],
    tags: [{ name: "full", description: "Slow: only in `npm run test:full`" }],
    // Tests mostly wait for other processes, so they can share a core.
    maxWorkers: Math.max(3, availableParallelism() - 1),
    // Tests start real processes, often on a busy machine.
    testTimeout: 60_000,
    hookTimeout: 60_000,
    expect: { poll: { timeout: 20_000 } },
  },
});

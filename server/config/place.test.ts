import { mkdtempSync, renameSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { writeFiles } from "../../e2e/fixtures/files.ts";
import { watchConfig } from "./place.ts";

test("config is watched from when it appears, and after it has been deleted", async () => {
  const base = mkdtempSync(join(tmpdir(), "muster-test-"));
  const onChange = vi.fn();
  const stop = watchConfig(base, onChange);
  onTestFinished(() => stop().then(() => rmSync(base, { recursive: true })));

  async function noticed(change: () => void, times = 1) {
    onChange.mockClear();
    change();
    await expect.poll(() => onChange.mock.calls.length).toBeGreaterThanOrEqual(times);
  }

  for (let round = 0; round < 2; round++) {
    // It tells of the folder, and again once it watches what is inside.
    await noticed(() => writeFiles(base, { "combos/one.json": {} }), 2);
    await noticed(() => writeFiles(base, { "combos/two.json": {} }));
    await noticed(() => rmSync(join(base, "combos"), { recursive: true }));
  }
  writeFiles(base, { draft: {} });
  await noticed(() => renameSync(join(base, "draft"), join(base, "config.json")));
});

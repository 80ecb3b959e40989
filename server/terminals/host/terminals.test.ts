import { randomUUID } from "node:crypto";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { expect, onTestFinished, test } from "vitest";
import { Audience } from "./audience.ts";
import { Terminals } from "./terminals.ts";

setFlagsFromString("--expose-gc");
const collectGarbage = runInNewContext("gc");

test("an ended terminal leaves memory, and is read from its folder", async () => {
  const home = mkdtempSync(join(tmpdir(), "muster-test-"));
  onTestFinished(() => rmSync(home, { recursive: true }));
  const terminals = new Terminals(home, new Audience());
  const id = randomUUID();
  await terminals.start({
    id,
    argv: ["/bin/sh", "-c", "seq 5000; read key"],
    cwd: home,
    env: { PATH: "/usr/bin:/bin" },
  });
  // In a function of its own, so that this one holds no reference.
  const terminal = ((running = terminals.running(id)) => {
    void running.input.write(Buffer.from("\x04"));
    return new WeakRef(running);
  })();

  await expect.poll(() => [collectGarbage(), terminal.deref() === undefined][1]).toBe(true);
  const { text, complete } = await terminals.history(id).text(5000);
  expect([text.split("\n").length, complete]).toEqual([5000, true]);
});

import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { expect, onTestFinished, test, vi } from "vitest";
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

test("an ending that the disk refused is saved once it can be, and so outlasts the host", async () => {
  const home = mkdtempSync(join(tmpdir(), "muster-test-"));
  const log = vi.spyOn(console, "error").mockImplementation(() => {});
  onTestFinished(() => {
    log.mockRestore();
    rmSync(home, { recursive: true });
  });
  const terminals = new Terminals(home, new Audience());
  const id = randomUUID();
  await terminals.start({ id, argv: ["/bin/sh", "-c", "read key; echo bye; exit 3"], cwd: home, env: {} });
  const obstacle = join(home, "terminals", id, "screen.json.new");
  mkdirSync(obstacle);
  await Promise.all([once(terminals, "status"), terminals.running(id).input.write(Buffer.from("\r"))]);
  expect(terminals.live(id)).toBeDefined();

  rmSync(obstacle, { recursive: true });
  await terminals.close();
  const next = new Terminals(home, new Audience());
  expect(await next.status(id)).toMatchObject({ ending: { kind: "exited", exitCode: 3 } });
  expect((await next.history(id).text(0)).text).toContain("bye");
});

import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { expect, onTestFinished, test, vi } from "vitest";
import { Audience } from "./audience.ts";
import { LiveTerminal } from "./live-terminal.ts";
import { commandLoad, endTree, markedTerminals } from "./processes.ts";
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

function scratchTerminal(script: string) {
  const folder = mkdtempSync(join(tmpdir(), "muster-test-"));
  const request = {
    id: randomUUID(),
    argv: ["/bin/sh", "-c", script],
    cwd: folder,
    env: { PATH: "/usr/bin:/bin" },
  };
  const listener = { onScreen() {}, onSignal() {}, theme: () => new Audience().theme };
  onTestFinished(async () => {
    await endTree({ id: request.id, pid: null, started: null });
    rmSync(folder, { recursive: true });
  });
  return {
    id: request.id,
    folder,
    start: () => new LiveTerminal(request, folder, { cols: 80, rows: 24 }, listener),
  };
}

test("no program starts in a terminal whose archive does not open", async () => {
  const broken = scratchTerminal("sleep 600");
  mkdirSync(join(broken.folder, "0.rows"));
  expect(broken.start).toThrow("0.rows");
  // By the time that a later one shows, the first would too.
  const sound = scratchTerminal("exec sleep 600");
  const terminal = sound.start();
  await expect.poll(markedTerminals).toContain(sound.id);
  await terminal.stop();
  await terminal.ended;
  terminal.save();
  expect(await markedTerminals()).not.toContain(broken.id);
});

test.runIf(process.platform === "linux")(
  "a command's work counts though its turn is heard of late, and that of the CLI's own process does not",
  async () => {
    const work = "i=0; while [ $((i += 1)) -lt 100000 ]; do :; done; echo computed; exec sleep 600";
    async function loadOf(script: string) {
      const heardAt = Date.now() + 5000;
      const terminal = scratchTerminal(`sh -c '${script}'; exit`).start();
      await expect.poll(() => terminal.screen().lines.join()).toContain("computed");
      const load = await commandLoad(terminal.status, heardAt);
      await terminal.stop();
      terminal.save();
      return load;
    }
    expect(await loadOf(`exec </dev/null; ${work}`)).toBeGreaterThan(20);
    expect(await loadOf(work)).toBeLessThanOrEqual(20);
  },
);

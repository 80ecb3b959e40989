import { once } from "node:events";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { dirname, join } from "node:path";
import { execa } from "execa";
import { removeFolder, writeFiles } from "../../../e2e/fixtures/files.ts";
import { freePort } from "../../../e2e/fixtures/ports.ts";
import { isRunning } from "../../../e2e/fixtures/processes.ts";
import { standInForManagers } from "../../../e2e/fixtures/service-managers.ts";
import { describe, expect, test } from "../../../e2e/fixtures/vitest.ts";
import { socketPath } from "../../store/home.ts";

// One of these starts the server seven times.
const FULL = { tags: ["full"], timeout: 180_000 };
const AWKWARD = `it's "100%h" \${HOME} $$ \\n <a&b> größe`;

describe.for(["linux", "darwin"])("on %s", (platform) => {
  test("agents outlive on, restart, a crash and off, and a stop holds", FULL, async ({ muster }) => {
    standInForManagers(muster, platform);
    const status = () => muster.json("autostart", "status");
    expect(await status()).toMatchObject({ on: false, running: false, problem: null });
    await muster.json("autostart", "on");
    const { id, pid } = await muster.json("agent", "start", "--provider", "shell");

    for (const step of [
      () => muster.json("restart"),
      () => muster.killServer(),
      () => muster.json("autostart", "on"),
    ]) {
      const { serverPid } = await muster.json("status");
      await step();
      expect(await muster.json("agent", "show", id)).toMatchObject({ alive: true, pid });
      expect(await status()).toMatchObject({ on: true, supervised: true, port: muster.port, problem: null });
      expect((await muster.json("status")).serverPid).not.toBe(serverPid);
    }

    const off = await muster.json("autostart", "off");
    expect(off).toMatchObject({ on: false, running: true, supervised: false });
    expect([existsSync(off.file), await isRunning(pid)]).toEqual([false, true]);
    expect(await muster.json("autostart", "on")).toMatchObject({ supervised: true });
    expect(await isRunning(pid)).toBe(true);

    await muster.json("stop");
    expect(await status()).toMatchObject({ on: true, running: false });
    // The service's port is the home's from now on.
    await muster.run(["link"], { env: { MUSTER_PORT: undefined } });
    expect(await status()).toMatchObject({ supervised: true });
  });

  test(
    "an awkward home has a service of its own, and no token gets in",
    FULL,
    async ({ muster, onTestFinished }) => {
      standInForManagers(muster, platform);
      const usual = await muster.json("autostart", "print");
      expect(existsSync(usual.file)).toBe(false);
      Object.assign(muster.env, {
        MUSTER_HOME: join(muster.root, AWKWARD),
        GH_TOKEN: "made-up",
        SOME_KEY: "made-up",
        HTTPS_PROXY: "http://me:made-up@127.0.0.1:1",
        NO_PROXY: "forge.test",
      });

      const { stdout, stderr } = await muster.run(["--json", "autostart", "on"]);
      expect(stderr).toContain("not given GH_TOKEN");
      const { file, supervised } = JSON.parse(stdout);
      expect([supervised, file === usual.file]).toEqual([true, false]);
      expect(readFileSync(file, "utf8")).toBe((await muster.json("autostart", "print")).text);
      expect(readFileSync(file, "utf8")).not.toContain("made-up");
      expect(readFileSync(file, "utf8")).toContain("forge.test");
      const sockets = dirname(socketPath(muster.env.MUSTER_HOME, "server"));
      onTestFinished(() => removeFolder(sockets));

      expect(
        await muster.run(["autostart", "on"], { env: { MUSTER_HOME: join(muster.root, "a\nb") } }),
      ).toMatchObject({
        exitCode: 1,
        stderr: expect.stringContaining("control character"),
      });
    },
  );

  test(
    "a command in the middle of on is overtaken, and a stop after a crash holds",
    FULL,
    async ({ muster }) => {
      const { interject, runService } = standInForManagers(muster, platform);
      interject("link");
      expect(await muster.json("autostart", "on")).toMatchObject({ supervised: true });

      await muster.killServer();
      await muster.json("stop");
      expect(await runService()).toMatchObject({
        exitCode: 0,
        stderr: expect.stringContaining("stays down"),
      });
      await muster.json("stop");
      await muster.link();
      expect(await muster.json("autostart", "status")).toMatchObject({ supervised: true });
    },
  );

  test("a start that cannot work is not tried again and again", FULL, async ({ muster }) => {
    const { runService } = standInForManagers(muster, platform);
    const { file } = await muster.json("autostart", "on");
    expect(await runService()).toMatchObject({
      exitCode: 0,
      stderr: expect.stringContaining("already running"),
    });
    expect(await runService((word) => word.replace(/muster\.js$/, "gone.js"))).toMatchObject({
      exitCode: 0,
      stderr: expect.stringContaining("has moved"),
    });

    await muster.json("stop");
    writeFileSync(file, readFileSync(file, "utf8").replace("muster.js", "gone.js"));
    const stale = expect.stringContaining('Run "muster autostart on"');
    expect(await muster.run(["link"])).toMatchObject({ exitCode: 0, stderr: stale });
    expect(await muster.run(["autostart", "status"])).toMatchObject({ exitCode: 1, stdout: stale });
    expect(await muster.json("autostart", "on")).toMatchObject({ supervised: true, problem: null });
  });

  test(
    "a taken port leaves autostart off, and the server where it was",
    FULL,
    async ({ muster, onTestFinished }) => {
      standInForManagers(muster, platform);
      await muster.link();
      const port = await freePort();
      const other = createServer().listen(port, "127.0.0.1");
      onTestFinished(() => void other.close());
      await once(other, "listening");
      expect(await muster.run(["autostart", "on"], { env: { MUSTER_PORT: String(port) } })).toMatchObject({
        exitCode: 1,
        stderr: expect.stringMatching(/is in use.*Autostart is off/),
      });
      expect(await muster.json("autostart", "status")).toMatchObject({ on: false });
      expect(await muster.json("status")).toMatchObject({ running: true, port: muster.port });
    },
  );

  test(
    "without its manager, Muster still starts and autostart can be turned off",
    FULL,
    async ({ muster }) => {
      const manager = standInForManagers(muster, platform);
      await muster.json("autostart", "on");
      manager.goDown();
      const { serverPid } = await muster.json("restart");
      expect(await muster.json("autostart", "off")).toMatchObject({ on: false });
      expect(await muster.run(["autostart", "on"])).toMatchObject({
        exitCode: 1,
        stderr: expect.stringMatching(/Cannot reach your.*No medium found.*muster serve/),
      });
      expect(await muster.json("status")).toMatchObject({ running: true, serverPid });
    },
  );
});

test("systemd finds no fault in the unit", FULL, async ({ muster, skip }) => {
  const analyze = join(muster.programs, "systemd-analyze");
  skip(!existsSync(analyze), "systemd-analyze is not installed");
  const { stdout } = await muster.run(["autostart", "print"], {
    env: { MUSTER_HOME: join(muster.root, AWKWARD) },
  });
  writeFiles(muster.root, { "units/muster.service": stdout });
  const env = { HOME: muster.userHome, XDG_RUNTIME_DIR: muster.env.TMPDIR };
  const args = ["verify", "--user", "--man=no", join(muster.root, "units/muster.service")];
  const { all, exitCode } = await execa(analyze, args, { env, extendEnv: false, reject: false, all: true });
  expect([exitCode, all]).toEqual([0, expect.not.stringContaining("muster.service")]);
});

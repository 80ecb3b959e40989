import { readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { shell } from "../../server/runs/test-steps.ts";
import { writeFiles } from "../fixtures/files.ts";
import { isRunning } from "../fixtures/processes.ts";
import { describe, expect, test } from "../fixtures/vitest.ts";
import { gate } from "./gate.ts";
import { hasSmallDisks, onSmallDisk } from "./small-disk.ts";

const FULL_DISK = /disk .*is full.*Make room/;
const LONG = "x".repeat(100_000);

/** Two agents, a run and a saved config, on a disk that is then filled. */
async function atWorkOn(muster, folder) {
  const disk = await onSmallDisk(muster, folder);
  onTestFinished(disk.close);
  const { url } = await muster.json(muster.project, "--no-open");
  const [device, mcp] = await Promise.all([muster.device(), muster.mcp()]);
  const api = (method, path, json) =>
    device.call(method, `/projects/${new URL(url).pathname.slice(3)}${path}`, json);
  const during = gate(muster);
  const start = async (prompt) => (await api("POST", "/agents", { provider: "shell", prompt })).body;
  const printer = await start(`${during.wait}; seq 20000; exec cat`);
  const ender = await start(`${during.wait}; exit 3`);
  const mark = (word) => `echo ${word} >> ${muster.root}/marks`;
  const { run } = await muster.runCombo([shell(`${during.wait}; ${mark("one")}`), shell(mark("two"))]);
  await expect.poll(async () => (await api("GET", `/runs/${run.id}`)).body.steps[0].agent).toBeDefined();
  const saveCheck = async (command) =>
    api("PUT", "/config", {
      checks: [{ name: "test", command }],
      hash: (await api("GET", "/config")).body.hash,
    });
  await saveCheck("true");
  await mcp.callTool({ name: "create_ticket", arguments: { name: "Before" } });
  disk.fill();

  const acknowledged = ["Before"];
  return {
    disk,
    api,
    mcp,
    start,
    saveCheck,
    run,
    ender,
    acknowledged,
    async addTicket(title) {
      const outcome = await muster.run(["ticket", "add", title, "--description", LONG]);
      if (outcome.exitCode === 0) acknowledged.push(title);
      return outcome;
    },
    async letAgentsWork() {
      during.open();
      await expect
        .poll(async () => (await api("GET", `/agents/${printer.id}/screen`)).body.text)
        .toContain("20000");
      await expect.poll(() => isRunning(ender.pid)).toBe(false);
    },
    async expectRecovery() {
      await expect
        .poll(() => muster.json("agent", "show", ender.id))
        .toMatchObject({ alive: false, exitCode: 3 });
      expect(await muster.json("run", "wait", run.id)).toMatchObject({ state: "succeeded" });
      expect(readFileSync(join(muster.root, "marks"), "utf8")).toBe("one\ntwo\n");
      expect(await muster.json("agent", "show", printer.id)).toMatchObject({ alive: true, pid: printer.pid });
      expect(await isRunning(printer.pid)).toBe(true);
      expect((await saveCheck("false")).status).toBe(200);
      expect((await this.addTicket("After")).stderr).toBe("");
      // The backup has caught up, so it alone gives all that was acknowledged.
      await muster.json("stop");
      const state = disk.seen(join(muster.project, ".muster"));
      for (const name of readdirSync(state).filter((name) => name.startsWith("project.db")))
        rmSync(join(state, name));
      await muster.json("restore");
      expect((await muster.json("ticket", "list")).map(({ title }) => title)).toEqual(acknowledged);
    },
  };
}

describe.runIf(hasSmallDisks())("a full disk", { tags: ["full"], timeout: 240_000 }, () => {
  test("under the project refuses writes, and loses none", async ({ muster }) => {
    const work = await atWorkOn(muster, muster.project);
    expect.soft((await work.addTicket("During")).stderr).toMatch(FULL_DISK);
    const answer = await work.mcp.callTool({
      name: "create_ticket",
      arguments: { name: "No", description: LONG },
    });
    expect
      .soft(answer)
      .toMatchObject({ isError: true, content: [{ text: expect.stringMatching(FULL_DISK) }] });
    expect.soft((await work.saveCheck("false")).body.error).toMatch(FULL_DISK);
    expect((await work.api("GET", "/config")).body).toMatchObject({
      checks: [{ command: "true" }],
      isTrusted: true,
    });
    await work.letAgentsWork();
    expect.soft((await muster.run(["ticket", "list"])).stdout).toContain("Before");

    work.disk.free();
    await work.expectRecovery();
  });

  test("under the home costs history, and holds up no write to the record", async ({ muster }) => {
    const work = await atWorkOn(muster, muster.home);
    expect
      .soft(await work.addTicket("During"))
      .toMatchObject({ exitCode: 0, stderr: expect.stringMatching(/backup.*is behind.*full/) });
    const refused = await work.start("true");
    expect.soft(refused.error ?? refused.reason).toMatch(FULL_DISK);
    writeFiles(muster.root, {
      "new.json": { id: "new", name: "New", command: ["true"], interactive: { args: [] } },
    });
    expect
      .soft((await muster.run(["provider", "add", join(muster.root, "new.json")])).stderr)
      .toMatch(FULL_DISK);
    expect.soft((await work.saveCheck("false")).body.error).toMatch(FULL_DISK);
    expect
      .soft((await work.api("GET", "/config")).body)
      .toMatchObject({ checks: [{ command: "true" }], isTrusted: true });
    await work.letAgentsWork();
    await expect
      .poll(() => muster.json("run", "show", work.run.id))
      .toMatchObject({ state: "failed", reason: expect.stringMatching(FULL_DISK) });

    work.disk.free();
    await muster.json("run", "retry", work.run.id);
    await work.expectRecovery();
  });

  test("under both outlasts a crash of the server", async ({ muster }) => {
    const work = await atWorkOn(muster, muster.userHome);
    await work.letAgentsWork();
    await muster.killServer();
    work.disk.fill();
    expect.soft(await muster.run(["agent", "list"])).toMatchObject({ exitCode: 0 });

    work.disk.free();
    await work.expectRecovery();
  });
});

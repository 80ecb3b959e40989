import { once } from "node:events";
import { connect, createServer } from "node:net";
import { shell } from "../../server/runs/test-steps.ts";
import { appIn } from "../app.ts";
import { censusOf } from "../fixtures/census.ts";
import { addProbe } from "../fixtures/probe.ts";
import { projectWith } from "../fixtures/project.ts";
import { recordOf } from "../fixtures/record.ts";
import { expect, openApp, test } from "../fixtures/test.ts";
import { gate } from "./gate.ts";

const NIGHT_MS = 8 * 3_600_000;

test.skip(process.platform !== "linux", "It reads /proc.");

/** A proxy whose open connections can go dead without closing, as those through a tunnel do overnight. */
async function startRelay(port: number) {
  const open = [];
  const server = createServer((near) => {
    const far = connect(port, "127.0.0.1");
    for (const end of [near, far]) end.on("error", () => {});
    near.once("data", (first) => {
      if (!String(first).includes(`127.0.0.1:${port}`)) return [near.destroy(), far.destroy()];
      // A plain request comes with the whole address, and a WebSocket asks for a tunnel.
      const isTunnel = String(first).startsWith("CONNECT");
      if (isTunnel) near.write("HTTP/1.1 200 OK\r\n\r\n");
      else far.write(first);
      near.pipe(far).pipe(near);
      open.push({ near, far, isTunnel });
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    proxy: { server: `http://127.0.0.1:${server.address().port}`, bypass: "<-loopback>" },
    goDead() {
      const sockets = open.filter(({ isTunnel, near }) => isTunnel && !near.destroyed);
      for (const { near, far } of sockets) [near.unpipe(), far.unpipe()];
      return sockets.length;
    },
    close() {
      server.close();
      for (const { near, far } of open) [near.destroy(), far.destroy()];
    },
  };
}

test("a night's sleep stalls nothing, times nothing out and ends no claim, and the page comes back", {
  tag: "@full",
}, async ({ muster, browser }) => {
  test.setTimeout(240_000);
  const probe = addProbe(muster);
  const morning = gate(muster);
  const { branch } = await projectWith(muster, { checks: [{ name: "slow", command: morning.wait }] });
  await branch("change", "touch work");
  await muster.addScripted();
  const relay = await startRelay(muster.port);
  const context = await browser.newContext({ proxy: relay.proxy });
  const page = await context.newPage();
  const app = appIn(page);
  await openApp(page, muster);
  const record = await recordOf(page, muster);
  const [own, outside] = [await record.ticket("Own"), await record.ticket("Outside")];
  const prompt = `[[say Good night]] [[sh ${morning.wait}]] [[say Good morning]] [[hang]]`;
  const agent = await record.call("POST", "/agents", {
    provider: "scripted",
    name: "Sleeper",
    ticket: own.id,
    prompt,
  });
  await (await muster.mcp()).callTool({ name: "claim_ticket", arguments: { id: outside.id } });
  const { run } = await muster.runCombo([shell(morning.wait, { minutes: 30 })], "--minutes", "30");
  const checked = muster.run(["check", "change"]);
  const agents = () => record.call("GET", "/agents");
  await expect
    .poll(async () => (await agents()).map(({ state }) => state))
    .toEqual(["working", "working", "working"]);
  await app.expectScreen("Sleeper", "Good night");

  const { serverPid, hostPid } = await muster.json("status");
  const all = censusOf(muster)(serverPid, hostPid).map(({ pid }) => pid);
  const signalAll = (signal) => {
    for (const pid of all) {
      try {
        process.kill(pid, signal);
      } catch {
        // One of the gate's short sleeps has ended.
      }
    }
  };
  signalAll("SIGSTOP");
  probe.setJump(NIGHT_MS);
  const deadSockets = relay.goDead();
  signalAll("SIGCONT");
  expect(deadSockets).toBe(2);

  // The page hears of this only over a new socket, and by then Muster has looked at everything many times.
  await record.call("PATCH", `/agents/${agent.id}`, { name: "Riser" });
  await expect(app.tile("Riser")).toBeVisible({ timeout: 60_000 });
  expect(await muster.json("attention")).toEqual([]);
  expect((await agents()).map(({ state }) => state)).toEqual(["working", "working", "working"]);
  for (const ticket of [own, outside]) expect((await record.read(ticket)).owner).not.toBeNull();

  morning.open();
  await app.expectScreen("Riser", "Good morning");
  const { state, attempts } = await muster.json("run", "wait", run.id);
  expect([state, (await checked).exitCode]).toEqual(["succeeded", 0]);
  expect(attempts[0].endedAt - attempts[0].startedAt).toBeGreaterThan(NIGHT_MS);
  await context.close();
  relay.close();
});

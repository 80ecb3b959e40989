import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { WebSocket } from "ws";
import { expect, test } from "../../e2e/fixtures/vitest.ts";
import { DEFAULT_SIZE, plainRow } from "../../shared/terminal.ts";

const megabytesOf = (pid: number) => Number(execFileSync("ps", ["-o", "rss=", "-p", `${pid}`])) / 1024;

test("a flood at a tab that has stopped reading does not pile up in the server, which still answers", {
  tags: ["full"],
  timeout: 120_000,
}, async ({ muster, onTestFinished }) => {
  const flood = `read go; yes ${"x".repeat(110)} | head -c 200000000; echo; echo over; read end`;
  const { id } = await muster.json("agent", "start", "--provider", "shell", flood);
  const { token, call } = await muster.device();
  const { serverPid } = await muster.json("status");
  const tab = new WebSocket(`ws://127.0.0.1:${muster.port}/api/terminals`, ["muster", token]);
  onTestFinished(() => tab.terminate());
  const send = (message) => tab.send(JSON.stringify({ view: 1, id, ...message }));
  const rows = [];
  tab.on("message", (message) => {
    const { frame } = JSON.parse(message);
    rows.push(...(frame?.changed ?? []).map(([, row]) => plainRow(row)));
    if (frame) send({ type: "drawn" });
  });
  await once(tab, "open");
  send({ type: "show", size: DEFAULT_SIZE, focused: true });
  await once(tab, "message");
  tab.pause();

  const before = megabytesOf(serverPid);
  let peak = before;
  send({ type: "input", kind: "typed", data: "\r" });
  do {
    expect((await call("GET", "/projects")).status).toBe(200);
    peak = Math.max(peak, megabytesOf(serverPid));
  } while (!(await muster.json("agent", "screen", id)).text.endsWith("over"));
  expect(peak - before).toBeLessThan(100);

  tab.resume();
  await expect.poll(() => rows).toContain("over");
  expect(rows.length).toBeLessThan(10 * DEFAULT_SIZE.rows);
});

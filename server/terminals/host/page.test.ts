import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { plainRow } from "../../../shared/terminal.ts";
import { socketPath } from "../../store/home.ts";
import { useHost } from "../test-host.ts";
import { openWire } from "../wire.ts";

const { startHost } = useHost();
const size = { cols: 120, rows: 32 };

/** Stands in for a page with one view, which draws each frame at once. */
function watch(host, id) {
  const wire = openWire(connect(socketPath(host.home, "host")));
  onTestFinished(() => void wire.socket.destroy());
  const send = (message) => wire.send(JSON.stringify({ view: 1, id, ...message }));
  const frames = [];
  wire.onLine = (line) => {
    const { frame } = JSON.parse(line);
    if (!frame) return;
    frames.push(frame);
    send({ type: "drawn" });
  };
  wire.send("view");
  const show = (state) => send({ type: "show", size, focused: true, ...state });
  show();
  return { socket: wire.socket, send, show, frames };
}

const textOf = ({ changed }) => changed.map(([, row]) => plainRow(row)).join("");

test("a synchronized update reaches the page whole, and one that never ends is shown anyway", async () => {
  const host = await startHost();
  // The answer to the query proves that the host has parsed the first half by itself.
  const update = String.raw`printf '\033[?2026h\033[Hhalf '$n'\033[5n'; head -c 4 >/dev/null; printf '\033[Hwhole '$n'\033[K\033[?2026l'`;
  const id = await host.run(
    `stty raw -echo; echo ready; head -c 1 >/dev/null; for n in $(seq 40); do ${update}; done; head -c 1 >/dev/null; printf '\\033[?2026h stuck'; sleep 600`,
  );
  const { frames } = watch(host, id);
  const shown = () => frames.map(textOf).join("|");
  await expect.poll(shown).toContain("ready");
  await host.write(id, "k");
  await expect.poll(shown).toContain("whole 40");
  // Only a machine so busy that an update outlasts the host's patience shows half of one.
  expect(shown().match(/half/g)?.length ?? 0).toBeLessThan(5);
  await host.write(id, "k");
  await expect.poll(shown).toContain("stuck");
});

test("the focus is reported once for all pages, and the mouse only while it is tracked", async () => {
  const host = await startHost();
  const id = await host.run(String.raw`stty raw -echo; printf '\033[?1004hready'; cat > typed`);
  await host.shows(id, "ready");
  const [first, second] = [watch(host, id), watch(host, id)];
  const typed = () => readFileSync(join(host.home, "typed"), "utf8");
  async function turn(page, hasKeyboard, key) {
    page.show({ hasKeyboard });
    page.send({ type: "input", kind: "mouse", data: "\x1b[<0;1;1M" });
    page.send({ type: "input", kind: "typed", data: key });
    await expect.poll(typed).toContain(key);
  }
  await turn(first, true, "a");
  await turn(second, true, "b");
  await turn(first, false, "c");
  await turn(second, false, "d");
  expect(typed()).toBe("\x1b[Iabc\x1b[Od");
});

test("a flood beside a page that has stopped reading takes bounded memory, and others are still served", {
  tags: ["full"],
}, async () => {
  const host = await startHost();
  const bystander = await host.run("cat");
  const flood = await host.run(
    `read go; yes ${"x".repeat(110)} | head -c 200000000; echo; echo over; sleep 600`,
  );
  const stuck = watch(host, flood);
  await expect.poll(() => stuck.frames).not.toEqual([]);
  stuck.socket.pause();
  await host.write(flood, "\r");

  let keys = "";
  let peakKiB = 0;
  while (!(await host.screen(flood)).endsWith("over")) {
    keys += ".";
    await host.write(bystander, ".");
    await host.shows(bystander, keys);
    peakKiB = Math.max(peakKiB, Number(execFileSync("ps", ["-o", "rss=", "-p", `${host.pid}`])));
  }
  expect(keys.length).toBeGreaterThan(1);
  expect(peakKiB / 1024).toBeLessThan(250);

  stuck.socket.resume();
  await expect.poll(() => textOf(stuck.frames.at(-1))).toMatch(/over$/);
  expect(stuck.frames.length).toBeLessThan(10);
});

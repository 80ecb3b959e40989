import { execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { expect, test } from "vitest";
import { MusterError } from "../../shared/error.ts";
import { socketPath } from "../store/home.ts";
import { listenPrivately } from "../store/socket.ts";
import { connectHost, hostPid, shutDownHost } from "./connection.ts";
import { useHost } from "./test-host.ts";

const { startHost, freshHome } = useHost();

const living = (pids) =>
  execFileSync("ps", ["-A", "-o", "pid=,state="], { encoding: "utf8" })
    .split("\n")
    .map((line) => line.trim().split(/ +/))
    .filter(([pid, state]) => pids.includes(Number(pid)) && !state.startsWith("Z"));

/** Four processes that ignore polite signals: the shell, a child, an orphan in its own session, and one with no environment. */
async function runStubbornTree(host) {
  const orphan = `const c = require("child_process").spawn("sh", ["-c", "trap \\"\\" TERM HUP; sleep 600"], { detached: true, stdio: "ignore" }); console.log(c.pid); c.unref()`;
  const id = await host.run(
    `trap "" TERM HUP; echo $$; sleep 600 & echo $!; node -e '${orphan}'; (env -i sleep 600 & echo $!); echo ready; wait`,
  );
  await host.shows(id, "ready");
  const pids = (await host.screen(id)).match(/\d{3,}/g).map(Number);
  expect(living(pids)).toHaveLength(4);
  return { id, pids };
}

test("two starts at once give one host, and shutting it down leaves none", async () => {
  const home = freshHome();
  expect(await hostPid(home)).toBeNull();
  await shutDownHost(home);
  const [first, second] = await Promise.all([startHost(home), startHost(home)]);
  expect([second.pid, await hostPid(home)]).toEqual([first.pid, first.pid]);
  await shutDownHost(home);
  await first.lost;
  expect(await hostPid(home)).toBeNull();
  await expect(first.status(randomUUID())).rejects.toThrow(MusterError);
});

test("a host of another version is left running, and the error says how to replace it", async () => {
  const home = freshHome();
  const greet = (socket) => socket.on("error", () => {}).write('{"version":-1,"pid":4242424}\n');
  const stop = await listenPrivately(socketPath(home, "host"), () => createServer(greet));
  try {
    await expect(startHost(home)).rejects.toThrow(/muster stop.*ends its agents/);
    expect(await hostPid(home)).toBe(4242424);
  } finally {
    stop();
  }
});

test("a host that cannot start points to its log", async () => {
  const home = freshHome();
  const options = { home, hostScript: join(home, "missing.js"), onStatus() {}, onLost() {} };
  await expect(connectHost(options)).rejects.toThrow(join(home, "host.log"));
  expect(readFileSync(join(home, "host.log"), "utf8")).toContain("missing.js");
});

test("endings tell an exit from a signal and from a start that failed", async () => {
  const host = await startHost();
  expect(await host.ending(await host.run("exit 3"))).toMatchObject({ exitCode: 3, signal: null });
  expect(await host.ending(await host.run("kill -9 $$"))).toMatchObject({
    exitCode: null,
    signal: "SIGKILL",
  });
  for (const [change, reason] of [
    [{ argv: [join(host.home, "absent")] }, "Cannot run"],
    [{ cwd: join(host.home, "absent") }, "does not exist"],
    [{ argv: ["/bin/sh", "a\0b"] }, "NUL"],
  ]) {
    const { ending } = await host.start({ ...host.request(""), ...change });
    expect(ending).toMatchObject({ kind: "unstarted", reason: expect.stringContaining(reason) });
  }
  expect(await host.status(randomUUID())).toBeNull();
  await expect(host.status("../elsewhere")).rejects.toMatchObject({ kind: "invalid" });
});

test("an id starts a process once, also across hosts", async () => {
  const host = await startHost();
  const request = host.request("echo ran >> runs");
  await Promise.all([host.start(request), host.start(request)]);
  const ending = await host.ending(request.id);
  await shutDownHost(host.home);
  expect(await (await startHost(host.home)).start(request)).toMatchObject({ ending });
  expect(readFileSync(join(host.home, "runs"), "utf8")).toBe("ran\n");
});

test("no program loses its last bytes", async () => {
  const host = await startHost();
  const text = Array.from({ length: 4000 }, (_, line) => `${line} ${"—é漢".repeat(6)}`).join("\n");
  writeFileSync(join(host.home, "text"), text);
  const ids = await Promise.all(Array.from({ length: 20 }, () => host.run("exec cat text")));
  for (const id of ids) {
    await host.ending(id);
    expect(await host.text(id, 10_000)).toEqual({ text, complete: true });
  }
});

test("a program that closes its terminal before it exits keeps its exit code, and may open it again", async () => {
  const host = await startHost();
  const id = await host.run("exec <&- >&- 2>&-; sleep 0.3; echo back >/dev/tty; exit 7");
  expect(await host.ending(id)).toMatchObject({ exitCode: 7, signal: null });
  expect((await host.text(id, 10)).text).toBe("back");
});

test("stop ends the whole tree before it reports", async () => {
  const host = await startHost();
  const bystander = await host.run("sleep 600");
  const { id, pids } = await runStubbornTree(host);
  const stopped = host.stop(id);
  await host.ending(id);
  expect(living(pids)).toEqual([]);
  expect((await stopped).ending).toMatchObject({ signal: "SIGKILL" });
  expect((await host.status(bystander)).ending).toBeNull();
});

test("after the host is killed, survivors are ended, the terminal is lost and its screen is kept", async () => {
  const host = await startHost();
  const { id, pids } = await runStubbornTree(host);
  await expect
    .poll(() => readFileSync(join(host.home, "terminals", id, "screen.json"), "utf8"))
    .toContain("ready");
  process.kill(host.pid, "SIGKILL");
  await host.lost;
  const next = await startHost(host.home);
  expect((await next.start(next.request("echo again", id))).ending.kind).toBe("lost");
  expect(living(pids)).toEqual([]);
  expect(await next.screen(id)).toMatch(/ready$/);
});

test("a stopped full-screen program keeps what it showed", async () => {
  const host = await startHost();
  const id = await host.run(
    `echo before; trap 'printf "\\033[?1049lbye"; exit' TERM HUP; printf '\\033[?1049h\\033[Hfull screen'; sleep 600 & wait`,
  );
  await host.shows(id, "full screen");
  await shutDownHost(host.home);
  const next = await startHost(host.home);
  expect(await next.text(id, 0)).toEqual({ text: "full screen", complete: false });
  expect(await next.text(id, 10)).toEqual({ text: "before\nbye\nfull screen", complete: false });
});

test("signals are kept until acknowledged, past the ending and the host", async () => {
  const host = await startHost();
  const report = (state) => `printf '\\033]7501;state=${state}\\007'`;
  const id = await host.run(`${report("working")}; read line; ${report("blocked")}; ${report("done")}`);
  await expect.poll(() => host.pushed.at(-1)?.signals).toMatchObject([{ seq: 1, text: "state=working" }]);
  await host.acknowledge(id, 1);
  await host.write(id, "\r");
  await host.ending(id);
  await host.acknowledge(id, 2);
  await shutDownHost(host.home);
  const next = await startHost(host.home);
  expect((await next.status(id)).signals).toMatchObject([{ seq: 3, text: "state=done" }]);
  await expect(next.write(id, "x")).rejects.toThrow("has ended");
});

test("a flood of signals keeps only the newest", async () => {
  const host = await startHost();
  const id = await host.run(`printf '\\033]7501;n=%s\\007' $(seq 5000)`);
  await host.ending(id);
  const { signals } = await host.status(id);
  expect([signals.length, signals.at(-1).text]).toEqual([256, "n=5000"]);
});

test("submit delivers a megabyte as one paste and one Enter, and texts keep their order", async () => {
  const host = await startHost();
  const id = await host.run(`stty raw -echo; printf '\\033[?2004hready'; cat > typed`);
  await host.shows(id, "ready");
  const long = "é".repeat(512 * 1024);
  await Promise.all([host.submit(id, long), host.submit(id, "a\nb\x1b[201~\x03"), host.write(id, "!")]);
  const typed = () => readFileSync(join(host.home, "typed"), "utf8").replace(long, "LONG").slice(0, 200);
  await expect.poll(typed).toBe("\x1b[200~LONG\x1b[201~\r\x1b[200~a\rb[201~\x1b[201~\r!");
  await expect(host.submit(id, `${long}x`)).rejects.toThrow("1 MB");
});

test("submit refuses a line that the system would cut", async () => {
  const host = await startHost();
  const id = await host.run("read line; echo got $line");
  await expect(host.submit(id, "x".repeat(5000))).rejects.toThrow("nothing was sent");
  await host.submit(id, "short");
  await host.ending(id);
  expect(await host.screen(id)).toBe("short\ngot short");
});

test("without bracketed paste, submit takes one line and refuses several", async () => {
  const host = await startHost();
  const id = await host.run(
    `stty raw -echo; echo ready; head -c 4 > typed; printf '\\033[?2004h'; cat >> typed`,
  );
  await host.shows(id, "ready");
  await expect(host.submit(id, "a\nb")).rejects.toThrow("nothing was sent");
  // The first Enter turns bracketed paste on, and the second text waits for that.
  await Promise.all([host.submit(id, "one\n"), host.submit(id, "a\nb")]);
  await expect
    .poll(() => readFileSync(join(host.home, "typed"), "utf8"))
    .toBe("one\r\x1b[200~a\rb\x1b[201~\r");
});

test("submit fails when the program does not read", { tags: ["full"] }, async () => {
  const host = await startHost();
  const id = await host.run("stty raw -echo; echo ready; sleep 600");
  await host.shows(id, "ready");
  await expect(host.submit(id, "x".repeat(500_000))).rejects.toThrow("stopped reading");
});

test("history on disk is private and bounded, and drops its oldest lines", { tags: ["full"] }, async () => {
  const host = await startHost();
  const id = await host.run(`yes ${"x".repeat(99)} | head -n 600000; echo last`);
  await host.ending(id);
  const folder = join(host.home, "terminals", id);
  const files = readdirSync(folder).map((name) => statSync(join(folder, name)));
  expect(new Set(files.map(({ mode }) => mode & 0o777))).toEqual(new Set([0o600]));
  expect(statSync(folder).mode & 0o777).toBe(0o700);
  expect(files.reduce((sum, { size }) => sum + size, 0) / 1e6).toBeCloseTo(50, -0.3);
  const { text, complete } = await host.text(id, 2000);
  expect([text.split("\n").length, text.slice(-4), complete]).toEqual([2031, "last", false]);
});

test.runIf(process.platform === "linux")(
  "a program has no other's terminal open, and its own environment",
  async () => {
    const host = await startHost();
    await host.run("sleep 600");
    const { env: usual, ...request } = host.request("");
    const odd = {
      PS1: "a 'b' $c",
      LC_ALL: "xx_XX",
      BASH_ENV: "/missing",
      "BASH_FUNC_f%%": "() { :; }",
      "a.b": "é",
    };
    const { pid } = await host.start({ ...request, argv: ["/bin/sleep", "600"], env: { ...usual, ...odd } });
    await expect.poll(() => readFileSync(`/proc/${pid}/comm`, "utf8")).toBe("sleep\n");

    const folder = `/proc/${pid}/fd`;
    const terminals = readdirSync(folder).filter((name) =>
      statSync(join(folder, name), { throwIfNoEntry: false })?.isCharacterDevice(),
    );
    expect(terminals).toEqual(["0", "1", "2"]);
    expect(readFileSync(`/proc/${pid}/environ`, "utf8").split("\0")).toEqual(
      expect.arrayContaining(Object.entries(odd).map((entry) => entry.join("="))),
    );
    expect(await host.screen(request.id)).toBe("");
  },
);

test("shutting down ends what an ended program has left running", async () => {
  const host = await startHost();
  const id = await host.run('trap "" HUP; sleep 600 >/dev/null 2>&1 </dev/null & echo $!');
  await host.ending(id);
  const left = [Number(await host.screen(id))];
  expect(living(left)).toHaveLength(1);
  await shutDownHost(host.home);
  expect(living(left)).toEqual([]);
});

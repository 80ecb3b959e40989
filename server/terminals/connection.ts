import { spawn } from "node:child_process";
import { closeSync, existsSync, openSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { MusterError } from "../../shared/error.ts";
import { ensurePrivateFolder, PRIVATE_FILE, socketPath } from "../store/home.ts";
import { type HostCalls, PROTOCOL_VERSION } from "./protocol.ts";
import { type Greeting, type HostEvents, openCalls, openWire, type Role, type Wire } from "./wire.ts";

const ANSWER_MS = 15_000;
const POLL_MS = 20;
// A page that sends more than this ahead of the host is dropped, and connects again.
const MAX_UNSENT_CHARS = 16 * 1024 * 1024;

export type HostConnection = HostCalls & { pid: number; close(): void };
type Host = Greeting & { wire: Wire };

const logOf = (home: string) => join(home, "host.log");

/** Null if no host listens. */
function reachHost(home: string) {
  return new Promise<Host | null>((resolve, reject) => {
    const wire = openWire(connect(socketPath(home, "host")));
    wire.socket.setTimeout(ANSWER_MS, () => {
      reject(new MusterError("unavailable", `The terminal host does not answer. See ${logOf(home)}.`));
      wire.socket.destroy();
    });
    wire.socket.on("close", () => resolve(null));
    wire.onLine = (line) => {
      wire.socket.setTimeout(0);
      resolve({ ...(JSON.parse(line) as Greeting), wire });
    };
  });
}

function spawnHost(home: string, hostScript: string) {
  const log = openSync(logOf(ensurePrivateFolder(home)), "a", PRIVATE_FILE);
  const child = spawn(process.execPath, [hostScript, home], {
    cwd: "/",
    detached: true,
    env: { PATH: `/usr/bin:/bin:${process.env.PATH ?? "/usr/sbin"}` },
    stdio: ["ignore", "ignore", log],
  });
  closeSync(log);
  // A failed spawn also sets the exit code, which the caller reads.
  child.on("error", () => {}).unref();
  return child;
}

async function startHost(home: string, hostScript: string) {
  const deadline = performance.now() + ANSWER_MS;
  let child = spawnHost(home, hostScript);
  while (!child.exitCode && !child.signalCode && performance.now() < deadline) {
    await sleep(POLL_MS);
    const host = await reachHost(home);
    // Another start won. This one might otherwise come up after that host has been shut down.
    if (host && host.pid !== child.pid) child.kill();
    if (host) return host;
    // It found the lock held, perhaps by a host that was on its way out.
    if (child.exitCode === 0) child = spawnHost(home, hostScript);
  }
  throw new MusterError("unavailable", `The terminal host did not start. See ${logOf(home)} for the cause.`);
}

function takeRole({ wire, version }: Host, role: Role) {
  if (version !== PROTOCOL_VERSION) {
    wire.socket.destroy();
    throw new MusterError(
      "refused",
      'The terminal host is from another version of Muster. "muster stop" lets it be replaced, and ends its agents.',
    );
  }
  wire.send(role);
  return wire;
}

/** Connects to the home's terminal host, starting one if none answers. `close` does not count as lost. */
export async function connectHost(
  options: HostEvents & { home: string; hostScript: string; onLost(): void },
): Promise<HostConnection> {
  const { home, hostScript, onStatus, onLost } = options;
  const host = (await reachHost(home)) ?? (await startHost(home, hostScript));
  const wire = takeRole(host, "control");
  const calls = openCalls<HostCalls, HostEvents>(wire, { onStatus });
  const lost = () => new MusterError("unavailable", "The terminal host went away. Try again in a moment.");
  function close() {
    calls.$close(lost());
    wire.socket.destroy();
  }
  wire.socket.on("close", () => {
    if (calls.$closed) return;
    close();
    onLost();
  });
  const whileOpen =
    <Arguments extends unknown[], Result>(call: (...values: Arguments) => Promise<Result>) =>
    (...values: Arguments) =>
      calls.$closed ? Promise.reject(lost()) : call(...values);
  return {
    pid: host.pid,
    close,
    start: whileOpen(calls.start),
    status: whileOpen(calls.status),
    acknowledge: whileOpen(calls.acknowledge),
    stop: whileOpen(calls.stop),
    write: whileOpen(calls.write),
    submit: whileOpen(calls.submit),
    glimpse: whileOpen(calls.glimpse),
    nextChange: whileOpen(calls.nextChange),
    commandLoad: whileOpen(calls.commandLoad),
    text: whileOpen(calls.text),
    lastRows: whileOpen(calls.lastRows),
  };
}

export async function hostPid(home: string) {
  const host = await reachHost(home);
  host?.wire.socket.destroy();
  return host?.pid ?? null;
}

/** True also after a host was killed: it has left its socket, and perhaps processes that only a new host can end. */
export const mayHaveHost = (home: string) => existsSync(socketPath(home, "host"));

/** Ends every terminal and then the host, whatever its version. */
export async function shutDownHost(home: string) {
  const host = await reachHost(home);
  if (!host) return;
  // The host leaves its sockets open, so this one closes only when the process is gone.
  const gone = new Promise((resolve) => host.wire.socket.on("close", resolve));
  process.kill(host.pid, "SIGTERM");
  await gone;
}

/** Pipes one page's messages to the host and back. The host sends a frame only when the last was drawn. */
export function openView(home: string, page: { send(message: string): void; close(): void }) {
  let wire: Wire | undefined;
  let early = "";
  let closed = false;
  function close() {
    closed = true;
    wire?.socket.destroy();
  }
  function drop() {
    if (closed) return;
    close();
    page.close();
  }
  reachHost(home)
    .then((host) => {
      if (!host) return drop();
      wire = takeRole(host, "view");
      if (closed) return close();
      wire.onLine = (line) => page.send(line);
      wire.socket.on("close", drop).write(early);
      early = "";
    })
    // The page connects again; `connectHost` is what reports a host's trouble.
    .catch(drop);
  return {
    receive(message: string) {
      if (closed) return;
      if (wire) wire.send(message);
      else early += `${message}\n`;
      if ((wire?.socket.writableLength ?? early.length) > MAX_UNSENT_CHARS) drop();
    },
    close,
  };
}

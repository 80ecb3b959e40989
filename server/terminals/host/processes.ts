import { execFile } from "node:child_process";
import { readFileSync, readlinkSync } from "node:fs";
import { readdir, readFile } from "node:fs/promises";
import { uptime } from "node:os";
import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { MusterError } from "../../../shared/error.ts";

/** Every process of a terminal inherits this variable, also one that leaves its parent and its session. */
export const MARKER = "MUSTER_TERMINAL";
const MARKED = new RegExp(`(?:^|[\\0 ])${MARKER}=([\\w-]+)`);

// Shells ignore SIGTERM, so SIGHUP follows soon; then a program has a while to save its work.
const HANG_UP_AFTER_MS = 250;
const KILL_AFTER_MS = 3000;
const GIVE_UP_AFTER_MS = 15_000;
const POLL_MS = 25;
// A process gets its mark from its parent or with its first program, and by now has had both.
const SETTLED_MS = 5000;
// About a millisecond's work, so that terminals stay live on a machine with thousands of processes.
const READ_AT_ONCE = 50;

// A turn is heard of after it has begun, and its first command may have started by then: usually a moment
// later, and on a crowded machine seconds later.
const USUAL_TURN_LAG_MS = 250;
const MAX_TURN_LAG_MS = 10_000;

// Linux counts time in hundredths of a second, on every platform that Node runs on.
const TICK_MS = 10;

type Process = {
  pid: number;
  parent: number;
  group: number;
  started: string;
  terminal: string | undefined;
  startedAt: number;
  /** Its own processor time, and that of its children that have ended. */
  cpuMs: { own: number; reaped: number };
};
type Root = { id: string; pid: number | null; started: string | null };

/** Empty if the process has ended. */
function readNow(path: string) {
  try {
    return readFileSync(`/proc/${path}`, "latin1");
  } catch {
    return "";
  }
}

/** Not read in this thread, since it waits for a process that is stuck. It may also belong to someone else. */
const markOf = async (pid: number) =>
  MARKED.exec(await readFile(`/proc/${pid}/environ`, "latin1").catch(() => ""))?.[1];

/** The marks of processes that are past their start, by id and start time. */
let marks = new Map<string, string | undefined>();

const bootOfMachine = () => ({
  id: readNow("sys/kernel/random/boot_id").trim(),
  at: Date.now() - uptime() * 1000,
});

/** Undefined if it has ended. */
function readProcess(pid: number, boot = bootOfMachine()): Omit<Process, "terminal"> | undefined {
  const stat = readNow(`${pid}/stat`);
  const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
  if (!stat || fields[0] === "Z") return undefined;
  const ms = (field: number) => Number(fields[field]) * TICK_MS;
  return {
    startedAt: boot.at + ms(19),
    cpuMs: { own: ms(11) + ms(12), reaped: ms(13) + ms(14) },
    pid,
    parent: Number(fields[1]),
    group: Number(fields[3]),
    started: `${boot.id} ${fields[19]}`,
  };
}

async function listOnLinux() {
  const boot = bootOfMachine();
  const processes: Process[] = [];
  const settled: typeof marks = new Map();
  for (const [at, pid] of (await readdir("/proc")).map(Number).filter(Boolean).entries()) {
    if (at % READ_AT_ONCE === 0) await nextTurn();
    const found = readProcess(pid, boot);
    if (!found) continue;
    const key = `${pid} ${found.started}`;
    const isSettled = Date.now() - found.startedAt > SETTLED_MS;
    const terminal = marks.has(key) ? marks.get(key) : await markOf(pid);
    if (isSettled) settled.set(key, terminal);
    processes.push({ ...found, terminal });
  }
  marks = settled;
  return processes;
}

async function listOnMac(): Promise<Process[]> {
  const columns = "pid=,ppid=,pgid=,state=,time=,lstart=,command=";
  const { stdout } = await promisify(execFile)("ps", ["-xEww", "-o", columns], {
    maxBuffer: Infinity,
    // The start time is otherwise in the user's language, and of another length.
    env: { ...process.env, LC_ALL: "C" },
  });
  const living = /^ *(\d+) +(\d+) +(\d+) +[^Z\s]\S* +(\d+):([\d.]+) +(.{24})(.*)$/gm;
  return Array.from(
    stdout.matchAll(living),
    ([, pid, parent, group, minutes, seconds, started = "", command = ""]) => ({
      startedAt: Date.parse(started),
      cpuMs: { own: (Number(minutes) * 60 + Number(seconds)) * 1000, reaped: 0 },
      pid: Number(pid),
      parent: Number(parent),
      group: Number(group),
      started,
      terminal: MARKED.exec(command)?.[1],
    }),
  );
}

let running: Promise<unknown> = Promise.resolve();
let next: Promise<Process[]> | undefined;

/** A list begun after the call. Callers share it, so stopping many terminals costs no more than one. */
function listProcesses() {
  next ??= running.then(() => {
    next = undefined;
    return process.platform === "darwin" ? listOnMac() : listOnLinux();
  });
  running = next.catch(() => {});
  return next;
}

/** The terminals, of any home, that still have a process. */
export const markedTerminals = async () =>
  new Set((await listProcesses()).flatMap(({ terminal }) => terminal ?? []));

export async function startTimeOf(pid: number) {
  const found =
    process.platform === "darwin" ? (await listProcesses()).find((one) => one.pid === pid) : readProcess(pid);
  return found?.started ?? null;
}

/** Those marked or known, and whatever they started. `group` is the session on Linux, the process group on macOS. */
function treeOf(processes: Process[], id: string, known: Map<number, string | null>) {
  const others = processes.filter(({ pid }) => pid !== process.pid);
  const tree = new Set(
    others.filter(({ pid, started, terminal }) => terminal === id || known.get(pid) === started),
  );
  for (const { pid } of tree) {
    for (const other of others) if (other.parent === pid || other.group === pid) tree.add(other);
  }
  return tree;
}

/** Undefined on macOS, and for a process that has ended. */
function inputOf(pid: number | null) {
  try {
    return readlinkSync(`/proc/${pid}/fd/0`);
  } catch {
    return undefined;
  }
}

/**
 * A CLI's own processes, which spend time on a spinner, were there before its turn began. Its commands were not.
 * Where the time leaves doubt, one that shares the CLI's input is taken for its own.
 */
export async function commandLoad({ id, pid, started }: Root, since: number | "all") {
  const tree = treeOf(await listProcesses(), id, new Map(pid ? [[pid, started]] : []));
  function isCommand(member: Process) {
    if (since === "all") return true;
    const earlyMs = since - member.startedAt;
    if (member.pid === pid || earlyMs > MAX_TURN_LAG_MS) return false;
    return earlyMs <= USUAL_TURN_LAG_MS || inputOf(member.pid) !== inputOf(pid);
  }
  return [...tree].reduce(
    (sum, member) => sum + member.cpuMs.reaped + (isCommand(member) ? member.cpuMs.own : 0),
    0,
  );
}

function send(pid: number, signal: NodeJS.Signals) {
  try {
    process.kill(pid, signal);
    // A suspended process acts on a signal only once it runs.
    process.kill(pid, "SIGCONT");
  } catch {
    // It has ended, or it is not ours to end, which the next list shows.
  }
}

/** Ends every process of a terminal, and resolves when none is left. */
export async function endTree({ id, pid, started }: Root) {
  const known = new Map(pid ? [[pid, started]] : []);
  const sent = new Map<number, NodeJS.Signals>();
  let began: number | undefined;
  // One list can miss a process that forks and exits while it is read.
  for (let emptyLists = 0; emptyLists < 2; ) {
    const tree = treeOf(await listProcesses(), id, known);
    emptyLists = tree.size ? 0 : emptyLists + 1;
    began ??= performance.now();
    const waited = performance.now() - began;
    const signal = waited < HANG_UP_AFTER_MS ? "SIGTERM" : waited < KILL_AFTER_MS ? "SIGHUP" : "SIGKILL";
    for (const member of tree) {
      if (waited > GIVE_UP_AFTER_MS && sent.get(member.pid) === "SIGKILL") {
        throw new MusterError(
          "unavailable",
          `Process ${member.pid} does not end. End it yourself, then try again.`,
        );
      }
      known.set(member.pid, member.started);
      if (sent.get(member.pid) !== signal) send(member.pid, signal);
      sent.set(member.pid, signal);
    }
    if (tree.size) await sleep(POLL_MS);
  }
}

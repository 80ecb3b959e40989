import {
  accessSync,
  chmodSync,
  closeSync,
  constants,
  existsSync,
  openSync,
  readSync,
  statSync,
} from "node:fs";
import { createRequire } from "node:module";
import type { Socket } from "node:net";
import { constants as os } from "node:os";
import { basename, dirname, join } from "node:path";
import { StringDecoder } from "node:string_decoder";
import { type IPty, spawn } from "node-pty";
import { codeOf, MusterError } from "../../../shared/error.ts";
import type { Size } from "../../../shared/terminal.ts";
import type { StartRequest } from "../protocol.ts";
import { Input } from "./input.ts";
import { MARKER } from "./processes.ts";
import { closeStrays, openTerminals, withoutStrays } from "./stray-descriptors.ts";

const LINUX_MAX_ARGUMENT_BYTES = 128 * 1024 - 1;
// More than a PTY holds, so that a surviving child cannot keep the last read going for ever.
const MAX_LAST_READS = 256;

type UnixPty = IPty & { fd: number; ptsName: string; _socket: Socket };
export type Exit = { exitCode: number | null; signal: string | null };

/** node-pty ships its macOS helper without the execute bit (node-pty issue 850). */
function repairSpawnHelper() {
  const root = dirname(createRequire(import.meta.url).resolve("node-pty/package.json"));
  for (const build of ["build/Release", `prebuilds/darwin-${process.arch}`]) {
    const helper = join(root, build, "spawn-helper");
    if (existsSync(helper) && !(statSync(helper).mode & 0o001)) chmodSync(helper, 0o755);
  }
}

/** After the fork, these would look like a program that exited with 1. */
function checkStart({ argv, cwd }: StartRequest) {
  const [program = ""] = argv;
  const refuse = (reason: string) => new MusterError("invalid", reason);
  if (!existsSync(cwd) || !statSync(cwd).isDirectory()) {
    throw refuse(`The folder ${cwd} does not exist. Restore it, or start the agent elsewhere.`);
  }
  try {
    accessSync(program, constants.X_OK);
  } catch (error) {
    throw refuse(`Cannot run ${program} (${codeOf(error)}). Install it, or make it executable.`);
  }
  if (argv.some((argument) => argument.includes("\0"))) {
    throw refuse("An argument holds a NUL character, which no program can be given. Remove it.");
  }
  if (
    process.platform === "linux" &&
    argv.some((text) => Buffer.byteLength(text) > LINUX_MAX_ARGUMENT_BYTES)
  ) {
    throw refuse("An argument is over the system's limit of 128 KB. Shorten it, or put it in a file.");
  }
}

function readRest(fd: number, receive: (bytes: Buffer) => void) {
  const buffer = Buffer.allocUnsafe(4096);
  for (let reads = 0; reads < MAX_LAST_READS; reads++) {
    let length = 0;
    try {
      length = readSync(fd, buffer);
    } catch {
      // EIO or EAGAIN: nothing is left.
    }
    if (!length) return;
    receive(buffer.subarray(0, length));
  }
}

/**
 * node-pty hangs up once nobody has the terminal open. That kills a program that closes it just before it
 * exits, as `touch` and `cat` do, and a success would be recorded as SIGHUP.
 */
function holdOpenUntilExit(pty: UnixPty) {
  const held = openSync(pty.ptsName, constants.O_RDWR | constants.O_NOCTTY | constants.O_NONBLOCK);
  // It sets this at the exit, which it reports only after the terminal has closed.
  Object.defineProperty(pty, "_boundClose", { set: () => closeSync(held) });
  return held;
}

/** Starts a program in a PTY. `exited` resolves after its last output. */
export function startPty(request: StartRequest, size: Size, onOutput: (text: string) => void) {
  checkStart(request);
  if (process.platform === "darwin") repairSpawnHelper();
  const [program = ""] = request.argv;
  // These would describe the terminal that Muster was started from.
  const { COLUMNS, LINES, ...inherited } = request.env;
  const openBefore = process.platform === "darwin" ? openTerminals() : undefined;
  const { argv, env } = withoutStrays(request.argv, inherited);
  const pty = spawn(argv[0] ?? program, argv.slice(1), {
    ...size,
    name: "xterm-256color",
    cwd: request.cwd,
    env: { ...env, COLORTERM: "truecolor", [MARKER]: request.id },
  }) as UnixPty;
  const held = holdOpenUntilExit(pty);
  if (openBefore) closeStrays([...openBefore, pty.fd, held]);
  const input = new Input(pty.fd, pty.ptsName);

  // Only a PTY made for UTF-8 erases whole characters, but the last bytes need the same decoder as the rest.
  const socket = pty._socket.setEncoding("latin1");
  const decoder = new StringDecoder();
  const receive = (bytes: Buffer) => onOutput(decoder.write(bytes));
  pty.onData((data) => receive(Buffer.from(data, "latin1")));

  // node-pty closes the descriptor while output may still be waiting in it.
  const destroy = socket.destroy.bind(socket);
  socket.destroy = (error) => {
    if (!socket.destroyed) {
      input.close();
      while (socket.read() !== null);
      readRest(pty.fd, receive);
    }
    return destroy(error);
  };

  return {
    pid: pty.pid,
    // On macOS it has no name once the leader of the group in front has ended.
    isInFront: () => basename(pty.process ?? program) === basename(program),
    input,
    resize({ cols, rows }: Size) {
      if (!socket.destroyed) pty.resize(cols, rows);
    },
    exited: new Promise<Exit>((resolve) =>
      pty.onExit(({ exitCode, signal }) => {
        const name = Object.entries(os.signals).find(([, number]) => number === signal)?.[0];
        resolve(signal ? { exitCode: null, signal: name ?? `SIG${signal}` } : { exitCode, signal: null });
      }),
    ),
  };
}

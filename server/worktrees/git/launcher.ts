import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import type { Socket } from "node:net";
import { resolve } from "node:path";

// On Linux, Node starts a program by copying itself, which holds up the event loop for longer than most git commands
// run. A small shell that stays open starts one for a fraction of that.

const IDLE_MS = 10_000;
const CODE_DIGITS = 3;
/** The shell's own code for a program that it cannot find. Here it stands for a missing folder too. */
export const NOT_FOUND = 127;

type Variables = Record<string, string | undefined>;
export type Launch = {
  argv: string[];
  cwd: string;
  inherited: Variables;
  env?: Record<string, string>;
  input?: string;
};
/** Output, like input, is one character a byte. */
export type Exit = { code: number; stdout: string; stderr: string };

/** Between single quotes, no other character means anything to a shell. */
function quoted(text: string) {
  if (text.includes("\0")) throw new TypeError("An argument holds a NUL character.");
  return `'${text.replaceAll("'", String.raw`'\''`)}'`;
}

/** A command that prints exactly these bytes. */
const printing = (bytes: string) =>
  `printf '${bytes.replace(/\W/g, (byte) => `\\${byte.charCodeAt(0).toString(8).padStart(3, "0")}`)}'`;

function scriptOf({ argv, cwd, env = {}, input }: Launch, mark: string) {
  const assigned = Object.entries(env).map(([name, value]) => {
    if (!/^[A-Z_]\w*$/i.test(name)) throw new TypeError(`${name} is no name for a variable.`);
    return `${name}=${quoted(value)}`;
  });
  // With `command`, a function of that name in the environment does not count.
  const command = [...assigned, "command", ...argv.map(quoted)].join(" ");
  const fed = input ? `${printing(input)} | ${command}` : `${command} </dev/null`;
  // In braces, so that nothing runs of a script that a crash has cut short.
  return `{ if cd -P ${quoted(resolve(cwd))}; then ${fed}; else (exit ${NOT_FOUND}); fi
printf '${mark}%03d' $?; printf '${mark}000' >&2; cd /; }\n`;
}

/** All that comes before the mark, and the exit code after it. */
type Reading = { text: string; code: number };

function readTo(stream: Socket, mark: string) {
  return new Promise<Reading>((done) => {
    let [text, recent] = ["", ""];
    stream.on("data", function take(chunk: string) {
      text += chunk;
      recent = recent.slice(-mark.length - CODE_DIGITS) + chunk;
      const at = recent.indexOf(mark);
      // More can follow, from a process that the program has left running.
      const code = recent.slice(at + mark.length).slice(0, CODE_DIGITS);
      if (at < 0 || code.length < CODE_DIGITS) return;
      stream.off("data", take);
      done({ text: text.slice(0, at - recent.length), code: Number(code) });
    });
  });
}

/** `key` stands for its environment. */
type Shell = { key: string; run(script: string, mark: string): Promise<Exit> };

const idle = new Set<Shell>();

function openShell(inherited: Variables, key: string) {
  const child = spawn("/bin/sh", [], { cwd: "/", env: inherited });
  if (child.pid === undefined) {
    // It also fails by an event, which would end this process.
    child.on("error", () => {});
    throw new Error("no process could be started");
  }
  const [stdin, stdout, stderr] = [child.stdin as Socket, child.stdout as Socket, child.stderr as Socket];
  const handles = [child, stdin, stdout, stderr];
  let fail: (error: Error) => void = () => {};
  let timer: NodeJS.Timeout | undefined;

  function close(error = new Error("the shell that started it has ended")) {
    idle.delete(shell);
    stdin.end();
    fail(error);
  }

  const shell: Shell = {
    key,
    async run(script, mark) {
      idle.delete(shell);
      clearTimeout(timer);
      const [out, err] = await new Promise<[Reading, Reading]>((done, reject) => {
        fail = reject;
        for (const handle of handles) handle.ref();
        void Promise.all([readTo(stdout, mark), readTo(stderr, mark)]).then(done);
        stdin.write(script);
      });
      // An idle shell keeps no process from ending, and ends with it.
      for (const handle of handles) handle.unref();
      timer = setTimeout(close, IDLE_MS).unref();
      idle.add(shell);
      return { code: out.code, stdout: out.text, stderr: err.text };
    },
  };
  child.on("exit", () => close());
  stdin.on("error", close);
  for (const stream of [stdout, stderr]) stream.setEncoding("latin1");
  return shell;
}

/** Runs a program in a shell that is free. `env` is added to `inherited`. */
export async function launch(request: Launch) {
  const [key, mark] = [JSON.stringify(request.inherited), randomUUID()];
  const script = scriptOf(request, mark);
  const shell = [...idle].findLast((one) => one.key === key) ?? openShell(request.inherited, key);
  return shell.run(script, mark);
}

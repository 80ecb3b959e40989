import { closeSync, existsSync, readdirSync } from "node:fs";
import { isatty } from "node:tty";

/** This process's descriptors of either end of a PTY. */
export const openTerminals = () => readdirSync("/dev/fd").map(Number).filter(isatty);

/**
 * On macOS, node-pty 1.1.0 leaves a spare PTY and the program's end of the real one open at each start (node-pty
 * issue 950). The whole machine has 511, so a host that stays up would leave none for any program.
 */
export function closeStrays(kept: number[]) {
  for (const descriptor of openTerminals()) if (!kept.includes(descriptor)) closeSync(descriptor);
}

const BASH = ["/bin/bash", "/usr/bin/bash", "/run/current-system/sw/bin/bash"].find(existsSync);
// Bash would drop these, or warn of a locale that is not installed.
const HELD_BACK = ["PS1", "PS2", "LC_ALL"];

/**
 * On Linux, node-pty 1.1.0 lets a program inherit the master of every earlier terminal. It could read and type there,
 * and while it lives those programs get no hang-up. Node cannot mark a descriptor close-on-exec and dash closes none
 * above 9, so bash closes them and then becomes the program. With `-p` it reads no file and no function of the user's.
 */
export function withoutStrays(argv: string[], env: Record<string, string>) {
  const strays = process.platform === "linux" ? openTerminals().filter((descriptor) => descriptor > 2) : [];
  if (!BASH || strays.length === 0) return { argv, env };
  const held = Object.entries(env).filter(([name]) => HELD_BACK.includes(name));
  const script = [
    `exec ${strays.map((descriptor) => `${descriptor}<&-`).join(" ")}`,
    ...held.map(([name]) => `export ${name}="$1" 2>/dev/null; shift`),
    'exec "$@"',
  ].join("; ");
  return {
    argv: [BASH, "--norc", "-p", "-c", script, "muster", ...held.map(([, value]) => value), ...argv],
    env: Object.fromEntries(Object.entries(env).filter(([name]) => !HELD_BACK.includes(name))),
  };
}

import { closeSync, readdirSync } from "node:fs";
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

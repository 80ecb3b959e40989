import { createInterface } from "node:readline/promises";
import { Writable } from "node:stream";
import { textOrStdin } from "./input.ts";

/** From standard input, and unseen at a terminal. An argument would show in the list of processes. */
export async function readSecret(prompt: string) {
  if (!process.stdin.isTTY) return textOrStdin("-");
  process.stderr.write(prompt);
  const output = new Writable({ write: (_chunk, _encoding, done) => done() });
  const lines = createInterface({ input: process.stdin, output, terminal: true });
  return lines.question("").finally(() => {
    lines.close();
    process.stderr.write("\n");
  });
}

import { createInterface } from "node:readline/promises";

/** Asks at the terminal. Anything but a yes is a no. */
export async function confirm(question: string) {
  const terminal = createInterface({ input: process.stdin, output: process.stdout });
  const reply = await terminal.question(`${question} [y/N] `).finally(() => terminal.close());
  return /^y(es)?$/i.test(reply.trim());
}

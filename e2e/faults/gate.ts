import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { writeFiles } from "../fixtures/files.ts";
import type { Muster } from "../fixtures/muster.ts";

/** `wait` is a command that prints nothing, and ends once the test opens the gate. */
export function gate({ root }: Muster) {
  const name = `gate-${randomUUID()}`;
  return {
    wait: `until test -f ${join(root, name)}; do sleep 0.1; done`,
    open: () => writeFiles(root, { [name]: "" }),
  };
}

import { existsSync, readlinkSync, rmSync, symlinkSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { codeOf } from "../../shared/error.ts";
import { createTurns } from "../../shared/in-turn.ts";
import { PORTS_IN_RANGE } from "../../shared/worktree.ts";
import { ensurePrivateFolder } from "../store/home.ts";
import { keyOf } from "./snapshots/private-index.ts";

// Above those that development servers choose, and below those that the system hands out.
const FIRST_PORT = 20_000;
const RANGES = 1200;

/** A machine without IPv6 fails in another way, which says nothing about the port. */
const isInUseAt = (port: number, host: string) =>
  new Promise<boolean>((resolve) => {
    const probe = createServer((socket) => socket.destroy());
    probe.once("error", (error) => resolve(codeOf(error) === "EADDRINUSE"));
    probe.listen(port, host, () => probe.close(() => resolve(false)));
  });

async function isFree(first: number) {
  const ports = Array.from({ length: PORTS_IN_RANGE }, (_, at) => first + at);
  const probes = ports.flatMap((port) => [isInUseAt(port, "127.0.0.1"), isInUseAt(port, "::1")]);
  return !(await Promise.all(probes)).includes(true);
}

const inTurn = createTurns();

/**
 * The first port of a range for the tree at `top`, or null if none is left. A link to the tree holds the range for
 * all projects of this home, so a tree gives its range back by being gone, however that came about.
 */
export function reservePorts(home: string, top: string) {
  const folder = ensurePrivateFolder(join(home, "ports"));
  // By its path, so that a tree that is made again gets the same range, and another Muster is unlikely to.
  const from = Number.parseInt(keyOf(top).slice(0, 8), 16);
  return inTurn(folder, async () => {
    for (let step = 0; step < RANGES; step++) {
      const first = FIRST_PORT + ((from + step) % RANGES) * PORTS_IN_RANGE;
      const link = join(folder, String(first));
      if ((existsSync(link) && readlinkSync(link) !== top) || !(await isFree(first))) continue;
      rmSync(link, { force: true });
      symlinkSync(top, link);
      return first;
    }
    return null;
  });
}

export const portVariables = (first: number) => ({
  PORT: String(first),
  MUSTER_TREE_PORT: String(first),
  MUSTER_TREE_PORT_LAST: String(first + PORTS_IN_RANGE - 1),
});

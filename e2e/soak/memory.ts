import { strict as assert } from "node:assert";
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Stage } from "./stage.ts";
import type { Tabs } from "./tabs.ts";

const MB = 2 ** 20;

/** How far a figure may rise: by `slack` in all, for code that is compiled late, and by `perRound`, for the record's new rows. */
const ALLOWED = {
  "heap MB": { slack: 3, perRound: 0.015 },
  "resident MB": { slack: 60, perRound: 0 },
  "open files": { slack: 3, perRound: 0 },
  // Connections that are kept alive, and the shells that start git, come and go.
  sockets: { slack: 60, perRound: 0 },
  // A page is sent every agent, run and ticket. Those of a round weigh about 0.015 MB.
  "page heap MB": { slack: 3, perRound: 0.03 },
  // A terminal has about 90, and the wall has a few more or fewer at each look.
  listeners: { slack: 400, perRound: 0 },
};

export type Weight = { of: string; figure: keyof typeof ALLOWED; value: number };

export async function weigh({ probe, pids }: Stage, tabs: Tabs): Promise<Weight[]> {
  const ofProcess = async (of: string, pid: number): Promise<Weight[]> => {
    const { heapUsed, external, rss } = await probe.memoryOf(pid);
    const folder = `/proc/${pid}/fd`;
    const open = readdirSync(folder).flatMap(
      (name) => statSync(join(folder, name), { throwIfNoEntry: false }) ?? [],
    );
    const sockets = open.filter((stats) => stats.isSocket());
    return [
      { of, figure: "heap MB", value: (heapUsed + external) / MB },
      { of, figure: "resident MB", value: rss / MB },
      { of, figure: "open files", value: open.length - sockets.length },
      { of, figure: "sockets", value: sockets.length },
    ];
  };
  const [server, host, pages] = await Promise.all([
    ofProcess("server", pids.serverPid),
    ofProcess("host", pids.hostPid),
    tabs.weigh(),
  ]);
  const ofPages = Object.entries(pages).flatMap(([of, { bytes, listeners }]): Weight[] => [
    { of, figure: "page heap MB", value: bytes / MB },
    { of, figure: "listeners", value: listeners },
  ]);
  return [...server, ...host, ...ofPages];
}

/**
 * Compares two parts of a stretch without kills, after its first third, in which caches fill: the highest of the
 * earlier part with the lowest of the later, so that work under way at one moment counts for nothing.
 */
export function checkFlat(rounds: Weight[][], say: (line: string) => void) {
  const third = Math.floor(rounds.length / 3);
  const part = Math.ceil(third / 3);
  const [early, late] = [rounds.slice(third, third + part), rounds.slice(-part)];
  const apart = rounds.length - part - third;
  const rises = (late[0] ?? []).flatMap(({ of, figure }, at) => {
    const valuesIn = (some: Weight[][]) => some.map((weights) => weights[at]?.value ?? Number.NaN);
    const [from, to] = [Math.max(...valuesIn(early)), Math.min(...valuesIn(late))];
    const line = `${of} ${figure}: ${+from.toFixed(1)} to ${+to.toFixed(1)}`;
    say(line);
    const { slack, perRound } = ALLOWED[figure];
    return to - from <= slack + perRound * apart ? [] : line;
  });
  assert.deepEqual(rises, [], `Memory is not flat: ${rises.join("; ")}`);
}

import { execFile } from "node:child_process";
import { setTimeout as after } from "node:timers/promises";
import { createTurns } from "../../shared/in-turn.ts";

// Long enough for a small tree, and short enough that a list never seems to wait.
const WAIT_MS = 300;
const FRESH_MS = 5000;
// Measuring a tree again takes at most this share of the time.
const DUTY = 0.02;

type Measure = { bytes: number | null; dueAt: number; done?: Promise<void> };

const measures = new Map<string, Measure>();
const inTurn = createTurns();

/** `du` fails over a file that it cannot read, and still gives the sum of the rest. */
const du = (folder: string) =>
  new Promise<number | null>((resolve) =>
    execFile("du", ["-sk", folder], (_error, stdout) =>
      resolve(stdout ? Number.parseInt(stdout, 10) * 1024 : null),
    ),
  );

/** The folder's size as last measured. Folders are measured in the background, one at a time. */
export async function diskUse(folder: string) {
  const measure = measures.get(folder) ?? { bytes: null, dueAt: 0 };
  measures.set(folder, measure);
  if (Date.now() >= measure.dueAt) {
    measure.dueAt = Infinity;
    measure.done = inTurn("du", async () => {
      const began = Date.now();
      measure.bytes = await du(folder);
      measure.dueAt = Date.now() + Math.max(FRESH_MS, (Date.now() - began) / DUTY);
    });
  }
  await Promise.race([measure.done, after(WAIT_MS, undefined, { ref: false })]);
  return measure.bytes;
}

export const forgetDiskUse = (folder: string) => measures.delete(folder);

import { createSignal, onCleanup, type Signal } from "solid-js";
import type { Side } from "../../../shared/review.ts";
import type { Line } from "./lines.ts";
import type { Colors } from "./pieces.ts";
import type { Block } from "./syntax-worker.ts";

// About three screens. Only the blocks in sight are coloured, so a long file costs no more than a short one.
const BLOCK_LINES = 120;

type Job = { block: Block; lines: Line[]; colors: Signal<Map<Line, Colors> | undefined>; readers: number };

/** Colours lines in a worker, one block at a time, for as long as the caller lives. */
export function createSyntax() {
  const runs = new WeakMap<Line[], { id: number; jobs: Map<string, Job> }>();
  const waiting = new Set<Job>();
  let runCount = 0;
  let worker: Worker | undefined;
  let current: Job | undefined;
  let isOver = false;
  onCleanup(() => {
    isOver = true;
    worker?.terminate();
  });

  function receive({ data }: MessageEvent<Colors[]>) {
    if (current) {
      waiting.delete(current);
      current.colors[1](new Map(current.lines.map((line, at) => [line, data[at] ?? []])));
    }
    current = undefined;
    startNext();
  }

  function startNext() {
    if (current || isOver) return;
    [current] = waiting;
    if (!current) return;
    worker ??= new Worker(new URL("./syntax-worker.ts", import.meta.url), { type: "module" });
    worker.onmessage = receive;
    worker.postMessage(current.block);
  }

  function jobFor(path: string, { run, at }: Line, side: Side) {
    const known = runs.get(run) ?? { id: runCount++, jobs: new Map<string, Job>() };
    runs.set(run, known);
    const index = Math.floor(at / BLOCK_LINES);
    const [id, follows] = [`${known.id} ${side} ${index}`, `${known.id} ${side} ${index - 1}`];
    const job = known.jobs.get(id);
    if (job) return job;
    const lines = run.slice(index * BLOCK_LINES, (index + 1) * BLOCK_LINES).filter((line) => line[side]);
    const block = { id, follows, path, lines: lines.map(({ text }) => text) };
    const made: Job = { block, lines, colors: createSignal(), readers: 0 };
    known.jobs.set(id, made);
    return made;
  }

  /** A line's colours, once they are known. A block that has left the screen by its turn is skipped. */
  return (path: string, line: Line) => {
    const job = jobFor(path, line, line.kind === "removed" ? "old" : "new");
    const [colors] = job.colors;
    job.readers++;
    if (!colors() && !waiting.has(job)) {
      waiting.add(job);
      // After the frame, so that starting the worker does not hold up the first screen.
      requestAnimationFrame(() => setTimeout(startNext));
    }
    onCleanup(() => --job.readers === 0 && waiting.delete(job));
    return () => colors()?.get(line) ?? [];
  };
}

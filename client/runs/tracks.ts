import type { Step } from "../../shared/combo.ts";
import type { Attempt } from "../../shared/run.ts";
import { gapsIn, lengthOf, workOf } from "../../shared/run-stats.ts";

/** One row of the timeline. Without `latest`, its step has still to run, or to run again. */
export type Track = {
  step: string;
  kind: Step["kind"];
  group?: string;
  isFix: boolean;
  label?: string;
  latest?: Attempt;
  /** Folded away, oldest first. */
  earlier: Attempt[];
};

function tracksOfStep({ name: step, kind }: Step, attempts: Attempt[], group?: string): Track[] {
  const about = { step, kind, group, isFix: false };
  const own = attempts.filter((attempt) => attempt.step === step && !attempt.isFix);
  const tracks: Track[] = own
    .filter(({ isSuperseded }) => !isSuperseded)
    .map((latest) => ({ ...about, label: latest.label, latest, earlier: [] }));
  if (tracks.length === 0) tracks.push({ ...about, earlier: [] });
  for (const attempt of own.filter(({ isSuperseded }) => isSuperseded))
    (tracks.find(({ label }) => label === attempt.label) ?? tracks[0])?.earlier.push(attempt);
  return tracks;
}

function fixerOf({ name: step }: Step, attempts: Attempt[], group?: string): Track[] {
  const rounds = attempts.filter((attempt) => attempt.step === step && attempt.isFix);
  const [latest, earlier] = [rounds.at(-1), rounds.slice(0, -1)];
  return latest ? [{ step, kind: "agent", group, isFix: true, latest, earlier }] : [];
}

/** In the combo's order: a group before its members, and a fixer after what it mends. */
export const tracksOf = (steps: Step[], attempts: Attempt[], group?: string): Track[] =>
  steps.flatMap((step) => [
    ...tracksOfStep(step, attempts, group),
    ...(step.kind === "parallel" ? tracksOf(step.steps, attempts, step.name) : []),
    ...fixerOf(step, attempts, group),
  ]);

/** From its start to its end or to now, and the part of that in which it worked. */
export function spansOf(attempt: Attempt, now: number) {
  if (attempt.startedAt === undefined) return undefined;
  const whole = { from: attempt.startedAt, to: Math.max(attempt.startedAt, attempt.endedAt ?? now) };
  return { whole, work: workOf({ ...whole, to: attempt.waitingSince ?? whole.to }, attempt) };
}

// An approval that waited overnight would otherwise leave no room for the work.
const LONGEST_LULL = 0.2;

/** Places a time between 0 and 1. A stretch in which nothing worked gets at most a fifth of the work's width. */
export function scaleOf(attempts: Attempt[], now: number) {
  const spans = attempts.flatMap((attempt) => spansOf(attempt, now) ?? []);
  const from = Math.min(...spans.map(({ whole }) => whole.from));
  const to = Math.max(...spans.map(({ whole }) => whole.to));
  const work = spans.map(({ work }) => work);
  const longest = lengthOf(work) * LONGEST_LULL || Infinity;
  const lulls = gapsIn({ from, to }, work).filter((lull) => lull.to - lull.from > longest);
  const shortened = (time: number) =>
    lulls.reduce((left, lull) => {
      const length = lull.to - lull.from;
      return left - Math.min(Math.max(time - lull.from, 0), length) * (1 - longest / length);
    }, time - from);
  const width = shortened(to) || 1;
  // A bar can be drawn a moment later than `now`.
  return (time: number) => Math.min(shortened(time) / width, 1);
}

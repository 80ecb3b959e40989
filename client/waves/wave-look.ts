import { counted } from "../../shared/text.ts";
import type { WaveState, WaveSummary } from "../../shared/wave/wave.ts";
import { phasesOf, shapeOf } from "../../shared/wave/wave-graph.ts";
import type { PlanRow } from "../../shared/wave/wave-plan.ts";
import type { Look } from "../ui/State.tsx";

const LOOKS: Record<WaveState, Look> = {
  draft: { tone: "waiting", word: "Draft" },
  running: { tone: "working", word: "Running" },
  waiting: { tone: "input", word: "Needs you" },
  succeeded: { tone: "ok", word: "Landed" },
  closed: { tone: "ended", word: "Closed" },
};

/** Whether its plan has changed since a person confirmed it. */
export const needsConfirmingAgain = ({ state, isConfirmed }: WaveSummary) =>
  !isConfirmed && state !== "draft" && state !== "closed";

export function waveLook(wave: WaveSummary): Look {
  if (needsConfirmingAgain(wave)) return { tone: "input", word: "Needs confirming" };
  if (wave.isCarryOverWaiting) return { tone: "input", word: "Carry-over waits" };
  if (wave.isPaused && ["running", "waiting"].includes(wave.state)) return { tone: "ended", word: "Paused" };
  return LOOKS[wave.state];
}

/** "6 rows in 3 phases" */
export function describeShape(rows: PlanRow[]) {
  const count = counted(rows.length, "row");
  if (rows.length < 2) return count;
  const phases = phasesOf(rows);
  if (phases.flat().length < new Set(rows.map(({ id }) => id)).size) return `${count}, with a cycle`;
  const shapes = { parallel: "parallel", chain: "a chain", phases: `${phases.length} phases` };
  return `${count} in ${shapes[shapeOf(rows)]}`;
}

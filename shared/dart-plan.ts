import * as v from "valibot";
import type { Run } from "./run.ts";

const Part = v.object({
  title: v.string(),
  outcome: v.string(),
  files: v.array(v.string()),
  verify: v.string(),
});
const DartPlan = v.object({ rows: v.pipe(v.array(Part), v.nonEmpty()) });

const Diagnosis = v.object({
  hypothesis: v.string(),
  reproduction: v.object({ command: v.string(), shows: v.string() }),
});

/** By its form and not by its step's name, so that a changed copy of Dart has one too. */
const latest = <S extends v.GenericSchema>({ attempts }: Run, schema: S) =>
  attempts.map(({ handoff }) => handoff?.claim?.data).findLast((data) => v.is(schema, data));

export const dartPlanOf = (run: Run) => latest(run, DartPlan);
export const diagnosisOf = (run: Run) => latest(run, Diagnosis);

export const WHAT_BECOMES_OF_DART =
  "The dart's run is stopped, so it commits nothing more. What it has changed is kept where it is, and is no part of the wave, whose rows start from the base.";

import { dartPlanOf, diagnosisOf } from "../../../shared/dart-plan.ts";
import { MusterError, parse } from "../../../shared/error.ts";
import { WAVE_COMBO } from "../../../shared/grill.ts";
import { PERSON } from "../../../shared/history.ts";
import type { Run } from "../../../shared/run.ts";
import { shortId } from "../../../shared/text.ts";
import { WavePlan } from "../../../shared/wave/wave-plan.ts";
import type { Project } from "../../agents/project.ts";
import { ticketIfAny } from "../../record/ticket-queries.ts";
import { runRow } from "../../runs/queries.ts";
import { stopRun } from "../../runs/steering/control.ts";
import { getRun } from "../../runs/view.ts";
import type { Db } from "../../store/database.ts";
import { allWaves } from "../queries.ts";
import { insertDraft } from "./drafts.ts";

function contextOf(run: Run) {
  const diagnosis = diagnosisOf(run);
  if (!diagnosis) return undefined;
  const { command, shows } = diagnosis.reproduction;
  return `This is part of a bug fix. The cause, as diagnosed: ${diagnosis.hypothesis}\nThe bug makes this command fail and print "${shows}": ${command}`;
}

function planOf(db: Db, run: Run) {
  const parts = dartPlanOf(run)?.rows;
  if (!parts)
    throw new MusterError(
      "refused",
      "This run has no plan to make a wave of. A dart has one once its step Plan has passed.",
    );
  const ticket = ticketIfAny(db, run.ticket ?? null);
  const origin = `From the plan of the run ${run.name} ${shortId(run.id)}.`;
  const context = contextOf(run);
  const plan = {
    name: ticket?.title ?? run.subject ?? run.name,
    description: [...Object.values(run.inputs), origin].filter(Boolean).join("\n\n"),
    combo: WAVE_COMBO,
    base: runRow(db, run.id).base ?? undefined,
    rows: parts.map(({ title, outcome, files, verify }, at) => ({
      id: `P${at + 1}`,
      title,
      paths: files,
      goal: { outcome, context, verify: [verify] },
    })),
  };
  return parse(WavePlan, plan, "The run's plan");
}

/** Gives the draft, and the same one when it is asked again. The run is stopped, so that one fix has one owner. */
export async function waveFromDart(project: Project, prefix: string) {
  const { store } = project;
  const run = getRun(store, prefix);
  const id = await store.write(PERSON, (writer) => {
    const made = allWaves(writer.db).find(({ source }) => source === run.id);
    return made?.id ?? insertDraft(writer, planOf(writer.db, run), { source: run.id });
  });
  await stopRun(project, run.id);
  return id;
}

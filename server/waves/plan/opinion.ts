import * as v from "valibot";
import { isObject } from "../../../shared/collections.ts";
import { Inputs } from "../../../shared/combo.ts";
import { MusterError, parse } from "../../../shared/error.ts";
import { PERSON } from "../../../shared/history.ts";
import { createTurns } from "../../../shared/in-turn.ts";
import { isActive } from "../../../shared/run.ts";
import { goalText } from "../../../shared/wave/wave-goal.ts";
import { type Opinion, OpinionOutcome } from "../../../shared/wave/wave-opinion.ts";
import type { WavePlan } from "../../../shared/wave/wave-plan.ts";
import type { Project } from "../../agents/project.ts";
import { projectConfig } from "../../config/settings.ts";
import { startRun } from "../../runs/start.ts";
import { stopRun } from "../../runs/steering/control.ts";
import { getRun } from "../../runs/view.ts";
import { present } from "../../store/ids.ts";
import { openWave, type StoredWave, storedWave, wavesById } from "../queries.ts";

const COMBO = "Second opinion";

const QUESTIONS =
  "Nothing of it is built yet. Each row goes to one worker, in a worktree of its own, once the rows that it depends on have landed. Hold the plan against the repository. Is a row or a dependency missing? Does a row have more than one deliverable? Would rows that run side by side change the same code? Could a row's verify commands pass without its outcome?";

function subjectOf(project: Project, plan: WavePlan) {
  const { checks } = projectConfig(project);
  const rows = plan.rows.map((row) => {
    const [awaited, owned] = [row.dependsOn.join(", ") || "nothing", row.paths?.join(", ") || "not stated"];
    return `## Row ${row.id}: ${row.title}\nDepends on: ${awaited}\nOwns: ${owned}\n\n${goalText(plan, row, checks)}`;
  });
  return [`The plan "${plan.name}"`, QUESTIONS, plan.description, ...rows].filter(Boolean).join("\n\n");
}

/** The latest one that was asked for. */
export function getOpinion(project: Project, prefix: string): Opinion | null {
  const { plan, opinion } = project.store.read((db) => storedWave(db, prefix));
  if (!opinion) return null;
  const run = getRun(project.store, opinion);
  const reported = run.steps.map(({ result }) => result?.data).filter(isObject);
  return {
    ...run,
    ...v.parse(OpinionOutcome, Object.assign({}, ...reported)),
    isOutdated: run.inputs.subject !== subjectOf(project, plan),
  };
}

/** Once a plan is confirmed, closed or deleted, an opinion on it is neither worked on nor waited for. */
export async function endOpinion(project: Project, { opinion }: Pick<StoredWave, "opinion">) {
  if (opinion) await stopRun(project, opinion);
}

const inTurn = createTurns();

/** One that is under way is given again, or is stopped if the plan has changed. */
export function askOpinion(project: Project, prefix: string): Promise<Opinion> {
  const { store } = project;
  const { id, plan } = store.read((db) => openWave(db, prefix));
  if (plan.rows.length === 0) throw new MusterError("refused", "The plan has no rows to judge. Add one.");
  const inputs = parse(Inputs, { subject: subjectOf(project, plan) }, "The plan, as a prompt,");
  return inTurn(id, async () => {
    const earlier = getOpinion(project, id);
    if (earlier && isActive(earlier) && !earlier.isOutdated) return earlier;
    if (earlier) await stopRun(project, earlier.id);
    const run = await startRun(project, { combo: COMBO, inputs });
    await store.write(PERSON, (writer) =>
      writer.update("wave", present(wavesById(writer.db, [id])[0]), { opinion: run.id }),
    );
    return present(getOpinion(project, id) ?? undefined);
  });
}

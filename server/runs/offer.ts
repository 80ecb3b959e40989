import { ACTIONS, type Offer } from "../../shared/action.ts";
import type { ActionStep, Step } from "../../shared/combo.ts";
import { counted, named, withoutControls } from "../../shared/text.ts";
import type { Project } from "../agents/project.ts";
import { codeOf } from "../agents/work.ts";
import { draftMessage, uncommittedFiles } from "../review/landing/messages.ts";
import { workOfRun } from "./actions/gather-diff.ts";
import { placeOf } from "./engine/position.ts";
import { valueAt } from "./prompts/values.ts";
import { attemptsOfStep, offerOf, type RunRow } from "./queries.ts";

const FILES_NAMED = 6;

/** The approval that a step stands behind: the nearest one before it. */
export const approvalBefore = (steps: Step[], name: string) =>
  steps.slice(0, placeOf(steps, name)).findLast(({ kind }) => kind === "approval");

const landsAfter = (steps: Step[], approval: string) =>
  steps.filter(
    (step): step is ActionStep =>
      step.kind === "action" &&
      Boolean(ACTIONS[step.action].lands) &&
      approvalBefore(steps, step.name)?.name === approval,
  );

function messageFor(project: Project, run: RunRow, approval: string, { input }: ActionStep) {
  return project.store.read((db) => {
    // A person who is asked again keeps their own words.
    const earlier = attemptsOfStep(db, run.id, approval).findLast(({ ruling }) => ruling?.status === "done");
    const draft = (earlier && offerOf(earlier)?.message) ?? (input && valueAt(db, run, input));
    return typeof draft === "string" ? withoutControls(draft).trim() : "";
  });
}

/** What approving this step would let the run do. Undefined if it commits, pushes and merges nothing. */
export async function offerAt(project: Project, run: RunRow, approval: string): Promise<Offer | undefined> {
  const steps = landsAfter(run.combo.steps, approval);
  if (steps.length === 0) return undefined;
  const work = await workOfRun(project, run);
  const { isDirty: _isDirty, ...code } = await codeOf(project, work);
  const files = await uncommittedFiles(project, code);
  const commit = steps.find(({ action }) => action === "commit");
  return {
    actions: steps.map(({ action }) => action),
    code,
    branch: work.branch,
    baseBranch: work.baseBranch,
    work: work.key,
    isDraft: steps.find(({ action }) => action === "open-pr")?.draft,
    files: files.length > 0 ? `${counted(files.length, "file")} (${named(files, FILES_NAMED)})` : "nothing",
    message: commit && (messageFor(project, run, approval, commit) || draftMessage(project, work)),
  };
}

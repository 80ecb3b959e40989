import { everyStep } from "../../../shared/combo.ts";
import { MusterError } from "../../../shared/error.ts";
import type { PreviewRequest } from "../../../shared/run.ts";
import { planAgent } from "../../agents/accept.ts";
import { briefingOn } from "../../agents/briefing.ts";
import type { Project } from "../../agents/project.ts";
import { fixerOf } from "../engine/conclude.ts";
import { placeOf } from "../engine/position.ts";
import { asReviewer } from "../reviewers/reviewer.ts";
import { stepsLeadingUpTo } from "./sources.ts";
import { stepPrompt } from "./step-prompt.ts";
import { fillVariables } from "./variables.ts";

const standIn = (what: string) => `‹${what}›`;

/** The prompt that a step would get, by the code that gives it. What only a run can know is marked. */
export async function previewPrompt(
  project: Project,
  { combo, step: name, ofFixer = false, ...given }: PreviewRequest,
) {
  const found = everyStep(combo.steps).find((step) => step.name === name);
  const step = ofFixer ? fixerOf(combo, name) : found?.kind === "agent" ? await asReviewer(found) : found;
  if (!step)
    throw new MusterError("not-found", `The combo has no ${ofFixer ? "fixer for" : "step"} "${name}".`);
  const textOf = (variable: string) => {
    const input = combo.inputs?.find((one) => one.name === variable);
    if (input) return given.inputs?.[variable] || (input.default ?? standIn(`the input ${variable}`));
    if (variable === "ticket" || variable === "diff") return standIn(`the ${variable}`);
    return /^(steps\.|item\b)/.test(variable) ? standIn(variable) : undefined;
  };
  if (step.kind === "approval") return fillVariables(step.prompt ?? "", textOf);
  if (step.kind !== "agent") return step.kind === "check" ? (step.command ?? "") : "";

  const named = given.ticket;
  const sources = [
    ...stepsLeadingUpTo(combo.steps, placeOf(combo.steps, name)),
    ...(ofFixer && found ? [found] : []),
  ];
  return stepPrompt(await planAgent(project, step, { tellsUnkeptMode: true }), {
    combo,
    step,
    isFix: ofFixer,
    textOf,
    ticket: named === undefined ? undefined : project.store.read((db) => briefingOn(db, named)),
    handoffs:
      step.tree === "empty" || step.review
        ? []
        : sources.map((source) => standIn(`the handoff from "${source.name}"`)),
  });
}

import { answerOf } from "../../shared/answer.ts";
import { GRILL, WAVE_COMBO } from "../../shared/grill.ts";
import type { NewRun } from "../../shared/run.ts";
import { headline } from "../../shared/text.ts";
import { type Project, routes } from "../api/project.ts";
import { FLASH_REVIEW } from "../runs/controls.ts";

const NAME_CHARS = 60;

export type Loop = {
  name: string;
  /** When to choose it. */
  suits: string;
  description: "needed" | "optional" | "unused";
  /** Gives the screen on which it is followed. */
  start(project: Project, description: string): Promise<string>;
};

async function run({ param }: Project, json: NewRun) {
  const { id } = await answerOf(routes.runs.$post({ param, json }));
  return `runs/${id}`;
}

async function blankPlan({ param }: Project, description: string) {
  const name = headline(description, NAME_CHARS).trim() || "New wave";
  const json = { name, description: description || undefined, combo: WAVE_COMBO, rows: [] };
  const { id } = await answerOf(routes.waves.$post({ param, json }));
  return `waves/${id}`;
}

export const LOOPS: Loop[] = [
  {
    name: "Research",
    suits: "A question for the web. Each quote is checked against its page.",
    description: "needed",
    start: (project, question) => run(project, { combo: "Research", inputs: { question } }),
  },
  {
    name: "Dart",
    suits: "One bug: reproduced, then fixed in a worktree for you to read.",
    description: "needed",
    start: (project, bug) => run(project, { combo: "Dart", inputs: { bug }, worktree: true }),
  },
  {
    name: "Wave",
    suits: "Several related changes. An agent grills you, then drafts the plan.",
    description: "needed",
    start: (project, description) => run(project, { combo: GRILL, inputs: { description } }),
  },
  {
    name: "Blank wave",
    suits: "Several changes that you have thought through. You write the plan.",
    description: "optional",
    start: blankPlan,
  },
  {
    name: "Flash review",
    suits: "A quick verdict on the changes in your checkout. Needs no description.",
    description: "unused",
    start: (project) => run(project, { combo: FLASH_REVIEW }),
  },
];

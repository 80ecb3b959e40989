import { ACTION_NAMES, ACTIONS } from "../../shared/action.ts";
import { BUILT_IN_CHECKS, type BuiltInCheck, type Step } from "../../shared/combo.ts";
import type { ConfigFile } from "../../shared/config.ts";
import type { Preset } from "../../shared/preset.ts";
import type { Skill } from "../../shared/skill.ts";
import type { Project } from "../api/project.ts";
import { describeChoices } from "../launch/ChoiceFields.tsx";
import { usualAgent } from "./describe.ts";

export const SHELVES = ["Agents", "Gates", "Actions", "Skills"] as const;

/** Something in the palette, and the step that it becomes. */
export type Piece = {
  id: string;
  shelf: (typeof SHELVES)[number];
  label: string;
  detail: string;
  step: Step;
  preset?: ConfigFile<Preset>;
};

const CHECK_NAMES: Record<BuiltInCheck, string> = {
  "project-checks": "Project checks",
  "paths-changed": "Paths changed",
  "only-paths": "Only these paths",
  "ticket-unchanged": "Ticket unchanged",
};

const piece = (shelf: Piece["shelf"], step: Step, detail: string, id = step.name): Piece => ({
  shelf,
  step,
  detail,
  id: `${shelf} ${id}`,
  label: step.name,
});

const FIXED = [
  piece("Gates", { kind: "approval", name: "Approval" }, "Waits for you"),
  piece("Gates", { kind: "check", name: "Check" }, "A command that must exit 0"),
  ...(Object.keys(CHECK_NAMES) as BuiltInCheck[]).map((builtin) =>
    piece("Gates", { kind: "check", name: CHECK_NAMES[builtin], builtin }, BUILT_IN_CHECKS[builtin]),
  ),
  ...ACTION_NAMES.map((action) =>
    piece("Actions", { kind: "action", name: ACTIONS[action].name, action }, ACTIONS[action].does),
  ),
];

export function piecesOf(project: Project, skills: Skill[]): Piece[] {
  const usual = usualAgent(project);
  const presets = (project.catalog()?.presets ?? []).map((preset) => {
    const detail = preset.value ? describeChoices(project, preset.value) : preset.error;
    const step: Step = { kind: "agent", name: preset.name, preset: preset.name };
    return { ...piece("Agents", step, detail, preset.file), preset };
  });
  const usable = skills.filter(({ error }) => !error);
  return [
    piece("Agents", { kind: "agent", name: "Agent", ...usual }, "With a prompt of its own"),
    ...presets,
    ...FIXED,
    ...usable.map(({ name, invocation, description, path }) => ({
      ...piece(
        "Skills",
        { kind: "agent", name, ...usual, prompt: `${invocation} ` },
        description,
        path + invocation,
      ),
      label: invocation,
    })),
  ];
}

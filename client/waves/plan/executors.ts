import { overPreset } from "../../../shared/preset.ts";
import type { Executor } from "../../../shared/wave/wave-plan.ts";
import type { Project } from "../../api/project.ts";
import { presetOf } from "../../combos/describe.ts";
import { providerOf } from "../../launch/ChoiceFields.tsx";
import { NO_EXECUTOR } from "./edits.ts";

/** With its preset filled in. One that names nobody is whoever has the worker's role. */
export function choicesOf(project: Project, executor: Executor) {
  const choices = overPreset(presetOf(project, executor)?.value, executor);
  return { ...choices, role: choices.role ?? "worker" };
}

export const executorName = (project: Project, executor: Executor) =>
  executor.preset ??
  providerOf(project, choicesOf(project, executor))?.name ??
  executor.provider ??
  "Nobody yet";

export function executorId({ preset, provider }: Executor) {
  if (preset) return `preset ${preset}`;
  return provider ? `provider ${provider}` : "";
}

/** What can take the place of `now`. `unset` names the choice of none. */
export function executorOptions(project: Project, now: Executor, unset: string) {
  const { providers = [], presets = [] } = project.catalog() ?? {};
  const option = (label: string, executor: Executor) => ({
    id: executorId(executor),
    label,
    executor: { ...NO_EXECUTOR, ...executor },
  });
  return [
    option(unset, {}),
    ...providers
      .filter(({ id, shell }) => !shell || id === now.provider)
      .map(({ id, name, available, modes }) =>
        // A mode carries over where it can, so that a change of CLI never widens it unseen.
        option(available ? name : `${name} (not available)`, {
          provider: id,
          mode: modes.find((mode) => mode.id === now.mode)?.id,
        }),
      ),
    ...presets.map(({ name }) => option(`Preset: ${name}`, { preset: name })),
  ];
}

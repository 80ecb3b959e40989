import * as v from "valibot";
import { Text, Title } from "./text.ts";

/** What shipped combos and presets name in place of a provider. The user says once who takes each. */
export const Role = v.picklist(["worker", "reviewer", "second-reviewer", "third-reviewer", "cheap-reviewer"]);
export type Role = v.InferOutput<typeof Role>;

export const ROLE_NAMES: Record<Role, string> = {
  worker: "Worker",
  reviewer: "Reviewer",
  "second-reviewer": "Second reviewer",
  "third-reviewer": "Third reviewer",
  "cheap-reviewer": "Cheap reviewer",
};

/** How an agent is started. Each field that is given overrides the preset's. */
export const LaunchChoices = v.object({
  preset: v.optional(Title),
  role: v.optional(Role),
  provider: v.optional(Title),
  model: v.optional(v.pipe(Title, v.regex(/^[^-]/, "a model cannot start with a dash"))),
  mode: v.optional(Title),
  headless: v.optional(v.boolean()),
  prompt: v.optional(Text),
});
export type LaunchChoices = v.InferOutput<typeof LaunchChoices>;

export const Preset = v.pipe(
  v.strictObject({
    name: Title,
    ...v.omit(LaunchChoices, ["preset"]).entries,
    prompt: v.optional(Text, ""),
  }),
  v.forward(
    v.check(({ provider, role }) => (provider ?? role) !== undefined, "name a provider or a role"),
    ["provider"],
  ),
);
export type Preset = v.InferOutput<typeof Preset>;

/**
 * The choices with their preset filled in. Its model goes only with its own provider or role; its mode always
 * holds. A provider outweighs a role beside it.
 */
export function overPreset(preset: Preset | undefined, choices: LaunchChoices) {
  const provider = choices.provider ?? (choices.role ? undefined : preset?.provider);
  const role = choices.role ?? preset?.role;
  const isOwn = provider === preset?.provider && (provider !== undefined || role === preset?.role);
  return {
    provider,
    role,
    model: choices.model ?? (isOwn ? preset?.model : undefined),
    mode: choices.mode ?? preset?.mode,
    headless: choices.headless ?? preset?.headless,
    prompt: choices.prompt ?? preset?.prompt ?? "",
  };
}

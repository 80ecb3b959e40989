import * as v from "valibot";
import { Check } from "./check.ts";
import { NamedCommand } from "./command.ts";
import { MAX_LIVE_AGENTS } from "./limits.ts";
import { LaunchChoices, Role } from "./preset.ts";
import { Title } from "./text.ts";
import { WorktreeConfig } from "./worktree-config.ts";

export const Positive = v.pipe(v.number(), v.finite(), v.gtValue(0, "it must be more than 0"));

export const Checks = v.array(Check);
export type Checks = v.InferOutput<typeof Checks>;

/** `.muster/config.json`. It is strict, since a misspelt key would leave work unchecked. */
export const ProjectConfig = v.strictObject({
  checks: v.optional(v.array(v.strictObject(Check.entries)), []),
  commands: v.optional(v.array(v.strictObject(NamedCommand.entries)), []),
  worktree: v.optional(WorktreeConfig, {}),
  stallSeconds: v.optional(Positive, 180),
});
export type ProjectConfig = v.InferOutput<typeof ProjectConfig>;

/** The config as its file has it, trusted or not. `hash` is empty while there is no file. */
export type ProjectConfigFile = ProjectConfig & { hash: string; isTrusted: boolean; error?: string };

/** The parts that an editor has shown, and the `hash` of the file that it showed. */
export const ConfigChange = v.strictObject({
  checks: v.optional(Checks),
  commands: v.optional(v.array(NamedCommand)),
  worktree: v.optional(WorktreeConfig),
  hash: v.string(),
});
export type ConfigChange = v.InferOutput<typeof ConfigChange>;

export const Budget = v.strictObject({
  tokens: v.optional(Positive),
  dollars: v.optional(Positive),
  /** Of work; the time that an agent waits or rests is free. */
  minutes: v.optional(Positive),
});
export type Budget = v.InferOutput<typeof Budget>;
export const BUDGET_PARTS = v.keyof(Budget).options;

/** For all projects together. */
export const Limits = v.strictObject({
  maxAgents: v.optional(v.pipe(Positive, v.integer(), v.maxValue(MAX_LIVE_AGENTS)), 16),
  agentBudget: v.optional(Budget, {}),
  dayBudget: v.optional(Budget, {}),
});
export type Limits = v.InferOutput<typeof Limits>;

/** Who takes a role. With neither a preset nor a provider, Muster picks. */
export const RoleChoice = v.pipe(
  v.strictObject(v.pick(LaunchChoices, ["preset", "provider", "model"]).entries),
  v.check(({ preset, provider }) => !(preset && provider), "name a preset or a provider, not both"),
  v.check(({ provider, model }) => !model || provider !== undefined, "a model needs its provider"),
);
export type RoleChoice = v.InferOutput<typeof RoleChoice>;

/** The user's own: `settings.json` in Muster's home. */
export const Settings = v.strictObject({
  ...Limits.entries,
  roles: v.optional(v.record(Role, RoleChoice)),
  editor: v.optional(Title),
  /** Drafts new requests. Without one, a person does. */
  intakeProvider: v.optional(Title),
});
export type Settings = v.InferOutput<typeof Settings>;

import { createSignal, type JSX, Show } from "solid-js";
import { type LaunchChoices, ROLE_NAMES, Role } from "../../shared/preset.ts";
import type { ProviderSummary } from "../../shared/provider.ts";
import { invocationIn } from "../../shared/skill.ts";
import { type Project, useProject } from "../api/project.ts";
import { Checkbox, Select, TextArea, TextField } from "../ui/Field.tsx";
import { lazy } from "../ui/lazy.ts";

const SkillCompletion = lazy(async () => ({
  default: (await import("./SkillCompletion.tsx")).SkillCompletion,
}));

// No provider's id has a colon.
const ROLE = "role:";

export const hasNoModes = (provider: ProviderSummary | undefined) =>
  provider?.modes.length === 0 && !provider.shell;

export type Choices = Omit<LaunchChoices, "preset">;

/** An agent CLI where one is installed, and else the shell. */
export function firstProvider(project: Project) {
  const available = project.catalog()?.providers.filter((provider) => provider.available);
  return (available?.find(({ shell }) => !shell) ?? available?.[0])?.id;
}

const holderOf = (project: Project, { provider, role }: Choices) =>
  provider === undefined && role ? project.catalog()?.roles[role] : undefined;

/** The provider that is named, or else the one that takes the role. */
export const providerOf = (project: Project, choices: Choices) =>
  project.provider(choices.provider ?? holderOf(project, choices)?.provider);

export const modeOf = (project: Project, choices: Choices) =>
  choices.mode ?? holderOf(project, choices)?.mode ?? providerOf(project, choices)?.defaultMode;

/** "Codex", or "Reviewer: Codex" */
export function nameOf(project: Project, choices: Choices) {
  const name = providerOf(project, choices)?.name ?? choices.provider;
  return choices.role && !choices.provider ? `${ROLE_NAMES[choices.role]}: ${name ?? "nobody yet"}` : name;
}

export function wordsFor(project: Project, choices: Choices) {
  const { model, headless } = choices;
  const known = providerOf(project, choices);
  const holder = holderOf(project, choices);
  return [
    nameOf(project, choices),
    holder?.isSameVendor && "same vendor",
    model ?? holder?.model,
    !(holder && hasNoModes(known)) && modeOf(project, choices),
    hasNoModes(known) && "runs as it is",
    headless && "headless",
  ].flatMap((word) => word || []);
}

/** "Claude Code · edit" */
export const describeChoices = (project: Project, choices: Choices) => wordsFor(project, choices).join(" · ");

type Props = {
  value: Choices;
  onChange(change: Choices): void;
  promptHint?: string;
  autofocus?: boolean;
  withoutPrompt?: boolean;
  withoutHeadless?: boolean;
  /** Offers only providers. */
  withoutRoles?: boolean;
  /** Enter in the prompt submits the form. */
  submitsOnEnter?: boolean;
  /** One more field, after the model. */
  beside?: JSX.Element;
  underPrompt?(area: () => HTMLTextAreaElement | undefined): JSX.Element;
};

/** How an agent starts: the same fields in the launch dialog, a preset and a step. */
export function ChoiceFields(props: Props) {
  const project = useProject();
  const provider = () => providerOf(project, props.value);
  const holder = () => holderOf(project, props.value);
  const [area, setArea] = createSignal<HTMLTextAreaElement>();
  const startsWithSlash = () => !provider()?.shell && invocationIn(props.value.prompt ?? "") !== undefined;
  const mode = () =>
    holder() && hasNoModes(provider())
      ? ""
      : (props.value.mode ?? holder()?.mode ?? provider()?.defaultMode ?? "");
  const providers = () =>
    (project.catalog()?.providers ?? []).map(({ id, name, available }) => ({
      id,
      label: available ? name : `${name} (not available)`,
    }));

  const roles = () =>
    Role.options.map((role) => ({ id: ROLE + role, label: nameOf(project, { role }) ?? role }));

  /** A mode carries over where the next provider has it, so that a change of CLI never widens it unseen. */
  function setProvider(id: string) {
    const role = Role.options.find((role) => ROLE + role === id);
    const keepsMode = role || project.provider(id)?.modes.some((mode) => mode.id === props.value.mode);
    props.onChange({
      provider: role ? undefined : id,
      role,
      model: undefined,
      mode: keepsMode ? props.value.mode : undefined,
    });
  }

  return (
    <>
      <div class="fields choices">
        <Select
          label="Provider"
          options={props.withoutRoles ? providers() : [...providers(), ...roles()]}
          value={props.value.provider ?? (props.value.role ? ROLE + props.value.role : "")}
          onChange={setProvider}
        />
        <Show when={!provider()?.shell}>
          <TextField
            label="Model"
            placeholder={holder()?.model ?? provider()?.defaultModel ?? "The CLI's default"}
            suggestions={provider()?.models.map(({ id }) => id)}
            value={props.value.model ?? ""}
            onChange={(model) => props.onChange({ model: model || undefined })}
          />
        </Show>
        {props.beside}
        <Show when={mode()}>
          <Select
            label="Mode"
            hint={provider()?.modes.find(({ id }) => id === mode())?.description}
            options={provider()?.modes ?? []}
            value={mode()}
            onChange={(mode) => props.onChange({ mode })}
          />
        </Show>
        <Show when={!mode() && hasNoModes(provider())}>
          <Select
            label="Mode"
            hint="It declares no modes, so Muster sets no limit on it."
            options={[{ id: "", label: "Runs as it is" }]}
            value=""
            onChange={() => {}}
            disabled
          />
        </Show>
      </div>
      <Show when={holder()?.error ?? provider()?.error}>
        <p class="problem">{holder()?.error ?? provider()?.error}</p>
      </Show>
      <Show when={!props.withoutPrompt}>
        <TextArea
          label={provider()?.shell ? "Command" : "Prompt"}
          placeholder={provider()?.shell ? "Leave it empty for a shell to type in" : props.promptHint}
          value={props.value.prompt ?? ""}
          onChange={(prompt) => props.onChange({ prompt })}
          autofocus={props.autofocus}
          ref={setArea}
          onEnter={props.submitsOnEnter ? () => area()?.form?.requestSubmit() : undefined}
        >
          <Show when={startsWithSlash() && area()}>
            {(area) => (
              <SkillCompletion
                area={area()}
                prompt={props.value.prompt ?? ""}
                onChange={(prompt) => props.onChange({ prompt })}
              />
            )}
          </Show>
          {props.underPrompt?.(area)}
        </TextArea>
      </Show>
      <Show when={!props.withoutHeadless && (!provider()?.shell || props.value.headless)}>
        <Checkbox value={props.value.headless ?? false} onChange={(headless) => props.onChange({ headless })}>
          Headless <span class="dim">Runs one turn, then exits</span>
        </Checkbox>
      </Show>
    </>
  );
}

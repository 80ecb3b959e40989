import { Show } from "solid-js";
import type { Executor } from "../../../shared/wave/wave-plan.ts";
import { useProject } from "../../api/project.ts";
import { providerOf } from "../../launch/ChoiceFields.tsx";
import { Checkbox, Select, TextField } from "../../ui/Field.tsx";
import { choicesOf, executorId, executorOptions } from "./executors.ts";

type Props = {
  label: string;
  value: Executor;
  /** With what it takes from the plan. */
  resolved: Executor;
  /** Names the choice of none. */
  unset: string;
  onChange(change: Executor, field?: string): void;
};

export function ExecutorFields(props: Props) {
  const project = useProject();
  const options = () => executorOptions(project, props.value, props.unset);
  const choices = () => choicesOf(project, props.resolved);
  const provider = () => providerOf(project, choices());
  return (
    <>
      <Select
        label={props.label}
        options={options()}
        value={executorId(props.value)}
        onChange={(id) => props.onChange(options().find((option) => option.id === id)?.executor ?? {})}
      />
      <div class="fields">
        <TextField
          label="Model"
          placeholder={choices().model ?? "Default"}
          suggestions={provider()?.models.map(({ id }) => id)}
          value={props.value.model ?? ""}
          onChange={(model) => props.onChange({ model: model.trim() || undefined }, "model")}
        />
        <Show when={provider()?.modes.length || props.value.mode}>
          <Select
            label="Mode"
            options={[
              { id: "", label: (!props.value.mode && choices().mode) || "Default" },
              ...(provider()?.modes ?? []),
            ]}
            value={props.value.mode ?? ""}
            onChange={(mode) => props.onChange({ mode: mode || undefined })}
          />
        </Show>
      </div>
      <Checkbox value={choices().headless ?? false} onChange={(headless) => props.onChange({ headless })}>
        Headless <span class="dim">Runs one turn, then exits</span>
      </Checkbox>
    </>
  );
}

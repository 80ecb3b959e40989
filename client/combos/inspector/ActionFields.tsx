import { Show } from "solid-js";
import { ACTION_NAMES, ACTIONS, DIFF_KB, isRerun, RERUN_MINUTES } from "../../../shared/action.ts";
import type { ActionStep } from "../../../shared/combo.ts";
import { Strategy } from "../../../shared/landing.ts";
import { capitalized } from "../../../shared/text.ts";
import { Checkbox, NumberField, Select } from "../../ui/Field.tsx";
import { type Editing, PathField } from "./fields.tsx";

const OPTIONS = ACTION_NAMES.map((id) => ({ id, label: ACTIONS[id].does }));
const NO_SETTINGS = { maxKb: undefined, minutes: undefined, draft: undefined, strategy: undefined };

export function ActionFields(props: Editing<ActionStep>) {
  const about = () => ACTIONS[props.value.action];
  return (
    <>
      <Select
        label="Action"
        hint={
          about().lands &&
          "It needs an approval before it, and acts only on the code that was approved there."
        }
        options={OPTIONS}
        value={props.value.action}
        onChange={(action) =>
          props.onChange({ ...NO_SETTINGS, action, input: ACTIONS[action].input && props.value.input })
        }
      />
      <Show when={about().input}>
        <PathField
          label="Works on"
          hint={`A path to an earlier step's data: ${about().input}.`}
          placeholder={about().isInputOptional ? "Muster's own draft" : "steps.NAME.data"}
          value={props.value.input}
          onChange={(input) => props.onChange({ input })}
        />
      </Show>
      <Show when={props.value.action === "gather-diff"}>
        <NumberField
          label="Largest diff (KB)"
          hint="A larger one is refused, never cut."
          placeholder={String(DIFF_KB)}
          value={props.value.maxKb}
          onChange={(maxKb) => props.onChange({ maxKb })}
        />
      </Show>
      <Show when={isRerun(props.value.action)}>
        <NumberField
          label="Time limit (min)"
          hint="For each command. One runs in a copy, with no more rights than its author had, unless you allow it."
          placeholder={String(RERUN_MINUTES)}
          value={props.value.minutes}
          onChange={(minutes) => props.onChange({ minutes })}
        />
      </Show>
      <Show when={props.value.action === "open-pr"}>
        <Checkbox
          value={props.value.draft ?? false}
          onChange={(draft) => props.onChange({ draft: draft || undefined })}
        >
          As a draft
        </Checkbox>
      </Show>
      <Show when={props.value.action === "merge"}>
        <Select
          label="Strategy"
          options={Strategy.options.map((id) => ({ id, label: capitalized(id) }))}
          value={props.value.strategy ?? "merge"}
          onChange={(strategy) => props.onChange({ strategy })}
        />
      </Show>
    </>
  );
}

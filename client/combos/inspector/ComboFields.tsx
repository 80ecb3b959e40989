import Plus from "lucide-solid/icons/plus";
import X from "lucide-solid/icons/x";
import { Index, Show } from "solid-js";
import * as v from "valibot";
import { Input } from "../../../shared/combo.ts";
import { capitalized } from "../../../shared/text.ts";
import { ScopeSelect } from "../../launch/ScopeSelect.tsx";
import { Checkbox, TextArea, TextField } from "../../ui/Field.tsx";
import { IconButton } from "../../ui/IconButton.tsx";
import { BudgetFields, describeBudget } from "../BudgetFields.tsx";
import { useBuilder } from "../builder.ts";
import { freeName } from "../edits.ts";
import { FoldedFields } from "../FoldedFields.tsx";
import { renameInput } from "../references.ts";
import { NameField } from "./fields.tsx";

function Inputs() {
  let list!: HTMLDivElement;
  let adder!: HTMLButtonElement;
  const { combo, edit, change } = useBuilder();
  const inputs = () => combo().inputs ?? [];

  function refuse(name: string) {
    if (inputs().some((input) => input.name === name)) return "Another input has that name.";
    const issue = v.safeParse(Input, { name }).issues?.[0];
    return issue && `${capitalized(issue.message)}.`;
  }

  function add() {
    edit({ inputs: [...inputs(), { name: freeName("input", inputs(), "_") }] });
    list.querySelector<HTMLInputElement>("fieldset:last-of-type input")?.select();
  }

  function remove(index: number) {
    edit({ inputs: inputs().toSpliced(index, 1) });
    adder.focus();
  }

  return (
    <div ref={list} class="stack inputs">
      <div class="line">
        <h3 class="grow">Inputs</h3>
        <button ref={adder} type="button" class="button small" onClick={add}>
          <Plus /> Add an input
        </button>
      </div>
      <Index
        each={inputs()}
        fallback={
          <p class="dim">An input is asked for when a run starts, and prompts place it by its name.</p>
        }
      >
        {(input, index) => {
          const set = (fields: Partial<Input>) =>
            edit({ inputs: inputs().with(index, { ...input(), ...fields }) });
          return (
            <fieldset class="stack inset">
              <legend>{`{{${input().name}}}`}</legend>
              <div class="fields">
                <NameField
                  label="Input name"
                  value={input().name}
                  refuse={refuse}
                  onChange={(name) => change({ combo: renameInput(combo(), input().name, name) })}
                />
                <TextField
                  label="Asked as"
                  placeholder={input().name}
                  value={input().label ?? ""}
                  onChange={(label) => set({ label })}
                />
              </div>
              <div class="line spread">
                <Checkbox
                  value={input().default === undefined}
                  onChange={(isRequired) => set({ default: isRequired ? undefined : "" })}
                >
                  Required
                </Checkbox>
                <IconButton label={`Remove ${input().name}`} onClick={() => remove(index)}>
                  <X />
                </IconButton>
              </div>
              <Show when={input().default !== undefined}>
                <TextArea
                  label="Default"
                  rows={1}
                  value={input().default ?? ""}
                  onChange={(text) => set({ default: text })}
                />
              </Show>
            </fieldset>
          );
        }}
      </Index>
    </div>
  );
}

export function ComboFields() {
  const { combo, draft, edit, change } = useBuilder();
  return (
    <>
      <TextField label="Combo name" value={combo().name} onChange={(name) => edit({ name })} />
      <TextArea
        label="Description"
        placeholder="When to use it"
        rows={2}
        value={combo().description ?? ""}
        onChange={(description) => edit({ description })}
      />
      <ScopeSelect value={draft.value().scope} onChange={(scope) => change({ scope })} />
      <Show when={draft.file()?.scope === "built-in"}>
        <p class="dim">
          It comes with Muster. Saving makes your own copy, which takes its place while it has this name.
        </p>
      </Show>
      <Inputs />
      <FoldedFields title="Budget for each run" set={[describeBudget(combo().budget)]}>
        <BudgetFields value={combo().budget} onChange={(budget) => edit({ budget })} />
      </FoldedFields>
    </>
  );
}

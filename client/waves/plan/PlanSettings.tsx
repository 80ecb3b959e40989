import { Strategy } from "../../../shared/landing.ts";
import { capitalized } from "../../../shared/text.ts";
import { useProject } from "../../api/project.ts";
import { BudgetFields } from "../../combos/BudgetFields.tsx";
import { NumberField, Select, TextArea, TextField } from "../../ui/Field.tsx";
import { ComboSelect, NO_COMBO } from "./ComboSelect.tsx";
import { ExecutorFields } from "./ExecutorFields.tsx";
import { useEditor } from "./editor.ts";
import { executorName } from "./executors.ts";

export function PlanSettings() {
  const project = useProject();
  const { settings, set, wave, isClosed } = useEditor();
  return (
    <fieldset class="stack panel-body" disabled={isClosed()}>
      <TextField label="Name" value={settings().name} onChange={(name) => set({ name }, "name")} />
      <TextArea
        label="Description"
        rows={2}
        value={settings().description ?? ""}
        onChange={(text) => set({ description: text || undefined }, "description")}
      />
      <ExecutorFields
        label="Default executor"
        value={settings()}
        resolved={settings()}
        unset={`The worker's role: ${executorName(project, {})}`}
        onChange={set}
      />
      <ComboSelect
        value={settings().combo}
        unset={`None: ${NO_COMBO.toLowerCase()}`}
        onChange={(combo) => set({ combo })}
      />
      <div class="fields">
        <TextField
          label="Base branch"
          placeholder="Default"
          disabled={wave().base !== null}
          value={wave().base ?? settings().base ?? ""}
          onChange={(base) => set({ base: base.trim() || undefined }, "base")}
        />
        <Select
          label="Strategy"
          options={Strategy.options.map((id) => ({ id, label: capitalized(id) }))}
          value={settings().strategy ?? "merge"}
          onChange={(strategy) => set({ strategy })}
        />
      </div>
      <NumberField
        label="Rows at work at once"
        placeholder="As many as there are places for agents"
        value={settings().concurrency}
        onChange={(concurrency) => set({ concurrency }, "concurrency")}
      />
      <h3>Budget for each run</h3>
      <BudgetFields
        value={settings().budget}
        onChange={(budget) =>
          set(
            { budget: Object.values(budget).some((amount) => amount !== undefined) ? budget : undefined },
            "budget",
          )
        }
      />
    </fieldset>
  );
}

import X from "lucide-solid/icons/x";
import { For, Match, Show, Switch } from "solid-js";
import { IconButton } from "../../ui/IconButton.tsx";
import { Decisions } from "./Decisions.tsx";
import { type Panel, useEditor } from "./editor.ts";
import { GoalEditor } from "./GoalEditor.tsx";
import { PlanSettings } from "./PlanSettings.tsx";
import { focusCell } from "./row-actions.ts";

export const PANELS: Panel[] = ["Goal", "Settings", "Decisions"];

export function PanelTabs() {
  const { panel, setPanel, settings } = useEditor();
  return (
    <div class="line tabs">
      <For each={PANELS}>
        {(name) => (
          <button type="button" aria-pressed={panel() === name} onClick={() => setPanel(name)}>
            {name}{" "}
            <Show when={name === "Decisions" && settings().decisions?.length}>
              {(count) => <span class="tag">{count()}</span>}
            </Show>
          </button>
        )}
      </For>
      <Show when={panel()}>
        <span class="grow" />
        <IconButton label="Close the panel" onClick={() => setPanel()}>
          <X />
        </IconButton>
      </Show>
    </div>
  );
}

export function SidePanel() {
  const { panel, plan, chosen } = useEditor();
  return (
    <aside
      class="plan-panel"
      aria-label={panel()}
      onKeyDown={({ key }) => key === "Escape" && focusCell(chosen(), "title")}
    >
      <Switch fallback={<p class="dim panel-body">Add a row, and write its goal here.</p>}>
        <Match when={panel() === "Settings"}>
          <PlanSettings />
        </Match>
        <Match when={panel() === "Decisions"}>
          <Decisions />
        </Match>
        <Match when={plan().rows[chosen()]}>{(row) => <GoalEditor row={row()} />}</Match>
      </Switch>
    </aside>
  );
}

import ChartBar from "lucide-solid/icons/chart-bar";
import { createMemo, Show } from "solid-js";
import { counted } from "../../shared/text.ts";
import { useProject } from "../api/project.ts";
import { ComboCharts } from "../runs/ComboCharts.tsx";
import { Dialog } from "../ui/Dialog.tsx";
import { openDialog } from "../ui/dialogs.tsx";

const openCharts = (name: string) =>
  openDialog((close) => (
    <Dialog title={`How ${name} has fared`} class="past-runs" onClose={close}>
      <ComboCharts name={name} />
    </Dialog>
  ));

/** How often the saved combo has run, and the way to its charts. */
export function PastRuns(props: { name: string | undefined }) {
  const project = useProject();
  const runs = createMemo(() => project.runs.plain().filter(({ name }) => name === props.name));
  return (
    <Show when={runs().length > 0 && props.name}>
      {(name) => (
        <button type="button" class="button quiet dim" title="Charts" onClick={() => openCharts(name())}>
          <ChartBar />
          {counted(runs().length, "run")}, {runs().filter(({ state }) => state === "succeeded").length} passed
        </button>
      )}
    </Show>
  );
}

import "./plan.css";
import { useSearchParams } from "@solidjs/router";
import { onMount, Show } from "solid-js";
import type { PlanRow } from "../../../shared/wave/wave-plan.ts";
import { useCommands } from "../../commands/commands.ts";
import { Problem } from "../../ui/action.tsx";
import { keepInAddress } from "../../ui/address.ts";
import { isFocusFree } from "../../ui/focus.ts";
import type { Look } from "../../ui/State.tsx";
import { showError } from "../../ui/toasts.tsx";
import { RowGraph } from "../RowGraph.tsx";
import { describeShape, needsConfirmingAgain } from "../wave-look.ts";
import { useEditor } from "./editor.ts";
import { createOpinion, Opinion } from "./Opinion.tsx";
import { PlanProblems } from "./PlanProblems.tsx";
import { PlanTable } from "./PlanTable.tsx";
import { editGoal } from "./row-actions.ts";
import { PANELS, PanelTabs, SidePanel } from "./SidePanel.tsx";

/** The plan editor: rows as a table or a graph, and a panel for the chosen row's goal and the plan's settings. */
export function Plan() {
  let root!: HTMLDivElement;
  const editor = useEditor();
  const { plan, chosen, wave } = editor;
  const [search, setSearch] = useSearchParams<{ view: string; row: string; plan: string }>();
  const opinion = createOpinion(editor);
  const isGraph = () => search.view === "graph";

  function show(id: string | undefined) {
    const at = plan().rows.findIndex((row) => row.id === id);
    if (at < 0) return;
    editor.choose(at);
    editor.setPanel("Goal");
  }
  keepInAddress({
    shown: () => ({
      row: chosen() > 0 ? plan().rows[chosen()]?.id : undefined,
      panel: editor.panel() === "Goal" ? undefined : (editor.panel() ?? "none"),
    }),
    show({ row, panel = "Goal" }) {
      if (row && !plan().rows.some(({ id }) => id === row)) showError(`This plan has no row ${row}.`);
      show(row);
      editor.setPanel(PANELS.find((name) => name === panel));
    },
  });

  // The link that led here is gone, and the keyboard's place with it.
  onMount(() => {
    if (!isFocusFree()) return;
    root.focus();
    // Its fields are enabled only once the choice of the row has been drawn.
    if (search.row && editor.panel() === "Goal") queueMicrotask(() => editGoal(editor));
  });

  const isTypingId = (field: unknown) =>
    field instanceof HTMLInputElement &&
    field.dataset.column === "id" &&
    field.value !== plan().rows[chosen()]?.id;

  // A field's own undo knows nothing of the other fields, or of which row it showed.
  const inPlan = { inFields: true, isFor: (target: Element) => !isTypingId(target) };
  useCommands(() => [
    { ...inPlan, shortcut: "page.undo", act: editor.undo },
    { ...inPlan, shortcut: "page.redo", act: editor.redo },
  ]);

  function lookOf(row: PlanRow): Look | undefined {
    const problems = editor.problemsOf(row);
    if (problems.some(({ isNote }) => !isNote)) return { tone: "error", word: "Has a problem" };
    if (problems.length > 0) return { tone: "waiting", word: "Has a note" };
    if (editor.standingOf(row)?.landed) return { tone: "ok", word: "Landed" };
    return editor.lockOf(row) && !editor.isClosed() ? { tone: "working", word: "At work" } : undefined;
  }

  return (
    <>
      <Show when={editor.error()}>
        <div class="line">
          <div class="grow">
            <Problem>{`Not saved. ${editor.error()} Your edits are kept in this browser.`}</Problem>
          </div>
          <button type="button" class="button" onClick={editor.save}>
            Try again
          </button>
          <button type="button" class="button" onClick={editor.discard}>
            Discard the edits
          </button>
        </div>
      </Show>
      <Show when={needsConfirmingAgain(wave())}>
        <p class="notice">
          The plan has changed since it was confirmed. No row starts or lands until you confirm it again.
        </p>
      </Show>
      <div ref={root} tabindex="-1" class="plan" classList={{ wide: !editor.panel() }}>
        <div class="line">
          <div class="line tabs">
            <button
              type="button"
              aria-pressed={!isGraph()}
              onClick={() => setSearch({ view: undefined, plan: "1" })}
            >
              Table
            </button>
            <button
              type="button"
              aria-pressed={isGraph()}
              onClick={() => setSearch({ view: "graph", plan: "1" })}
            >
              Graph
            </button>
          </div>
          <output class="dim grow clip" aria-label="Shape">
            {describeShape(plan().rows)}
          </output>
          <Show when={!editor.isClosed()}>
            <button
              type="button"
              class="button small"
              title="A reviewer reads the plan and the code, and says what is wrong"
              disabled={plan().rows.length === 0}
              aria-busy={opinion.isBusy()}
              onClick={opinion.ask}
            >
              Second opinion
            </button>
          </Show>
        </div>
        <PanelTabs />
        <div class="plan-main">
          <PlanProblems of={plan().rows.length > 0 ? editor.problemsOf() : []} />
          <Show when={isGraph() && plan().rows.length > 0} fallback={<PlanTable />}>
            <RowGraph
              rows={plan().rows}
              chosen={plan().rows[chosen()]?.id}
              lookOf={lookOf}
              isMet={(row) => Boolean(editor.standingOf(row)?.landed)}
              onChoose={show}
            />
            <Problem>{editor.refusal()?.message}</Problem>
            <PlanProblems
              of={plan()
                .rows.slice(chosen(), chosen() + 1)
                .flatMap(editor.problemsOf)}
            />
          </Show>
          <Opinion of={opinion} onRow={show} />
        </div>
        <Show when={editor.panel()}>
          <SidePanel />
        </Show>
      </div>
    </>
  );
}

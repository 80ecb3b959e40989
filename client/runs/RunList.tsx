import { useNavigate } from "@solidjs/router";
import { createMemo, createSignal, Show } from "solid-js";
import { VList, type VListHandle } from "virtua/solid";
import { hasPassed, type RunSummary } from "../../shared/run.ts";
import { useProject } from "../api/project.ts";
import { openRun } from "../combos/RunDialog.tsx";
import { Age } from "../ui/Age.tsx";
import { keepInAddress } from "../ui/address.ts";
import { stepOf } from "../ui/arrows.ts";
import { focusSoon } from "../ui/focus.ts";
import { Mark, runLook } from "../ui/State.tsx";

/** The runs that are going on, then the rest, newest first. It draws only the rows in sight. */
export function RunList(props: { runs: RunSummary[]; chosen: string | undefined }) {
  const project = useProject();
  const navigate = useNavigate();
  const [filter, setFilter] = createSignal("");
  // It stays while the reader goes from run to run.
  keepInAddress({ shown: () => ({ q: filter() }), show: ({ q }) => q && setFilter(q) });
  let list: VListHandle | undefined;
  const subjectOf = (run: RunSummary) => project.tickets.get(run.ticket)?.title ?? run.subject;
  const shown = createMemo(() => {
    const words = filter().toLowerCase().split(/\s+/).filter(Boolean);
    if (words.length === 0) return props.runs;
    return props.runs.filter((run) => {
      const text = [run.name, runLook(run).word, subjectOf(run)].join(" ").toLowerCase();
      return words.every((word) => text.includes(word) || (word.length >= 4 && run.id.startsWith(word)));
    });
  });
  // By id, so that a run that changes keeps its row and the keyboard.
  const ids = createMemo(() => shown().map(({ id }) => id));

  function move(event: KeyboardEvent) {
    const by = stepOf(event);
    if (!by) return;
    event.preventDefault();
    const index = shown().findIndex(({ id }) => id === props.chosen) + by;
    const run = shown()[index];
    if (!run) return;
    navigate(project.href(`runs/${run.id}`), { replace: true });
    list?.scrollToIndex(index, { align: "nearest" });
    focusSoon(`[data-run="${run.id}"]`);
  }

  return (
    <nav class="pane run-list" aria-label="Runs" onKeyDown={move}>
      <h2 class="heading">
        <span class="grow">Runs</span>
        <button type="button" class="button small" onClick={() => openRun()}>
          Run a combo…
        </button>
      </h2>
      <input
        class="control"
        type="search"
        aria-label="Filter the runs"
        placeholder="Combo, ticket or state"
        value={filter()}
        onInput={(event) => setFilter(event.currentTarget.value)}
      />
      <Show when={shown().length > 0} fallback={<p class="dim">No run matches.</p>}>
        <VList
          ref={(handle) => {
            list = handle;
          }}
          data={ids()}
          tabindex={-1}
        >
          {(id) => (
            <Show when={project.runs.get(id)} keyed>
              {(run) => (
                <div class="row">
                  <a
                    href={project.href(`runs/${run.id}`)}
                    aria-current={run.id === props.chosen}
                    data-run={run.id}
                  >
                    <Mark tone={runLook(run).tone} />
                    <span class="clip">{run.name}</span>
                    <Age at={run.startedAt} />
                    <small>{[describeStanding(run), subjectOf(run)].filter(Boolean).join(" · ")}</small>
                  </a>
                </div>
              )}
            </Show>
          )}
        </VList>
      </Show>
    </nav>
  );
}

/** "Failed at test" */
function describeStanding(run: RunSummary) {
  const step = run.steps.find((step) => !hasPassed(step));
  return step && !run.isRejected ? `${runLook(run).word} at ${step.name}` : runLook(run).word;
}

import { useNavigate } from "@solidjs/router";
import { createMemo, For, Show } from "solid-js";
import { capitalized } from "../../shared/text.ts";
import type { WaveState, WaveSummary } from "../../shared/wave/wave.ts";
import { useProject } from "../api/project.ts";
import { openNewWork } from "../new-work/NewWork.tsx";
import { Age } from "../ui/Age.tsx";
import { createAction, Problem } from "../ui/action.tsx";
import { stepOf } from "../ui/arrows.ts";
import { FileInput } from "../ui/FileInput.tsx";
import { takeDroppedFiles } from "../ui/files.ts";
import { State } from "../ui/State.tsx";
import { blankPlan, planFromFile } from "./begin.ts";
import { waveLook } from "./wave-look.ts";

const GROUPS: Record<string, WaveState[]> = {
  "Under way": ["running", "waiting", "succeeded"],
  Drafts: ["draft"],
  Closed: ["closed"],
};

/** Every wave, newest first, and the ways to begin one. */
export function WaveList() {
  let picker!: HTMLInputElement;
  const project = useProject();
  const navigate = useNavigate();
  const action = createAction();
  const waves = createMemo(() =>
    project.waves
      .all()
      .filter(({ deletedAt }) => !deletedAt)
      .sort((a, b) => b.createdAt - a.createdAt),
  );

  const begin = (make: () => Promise<{ id: string }>) =>
    action.run(async () => navigate(project.href(`waves/${(await make()).id}`)));
  const beginWith = ([file]: File[]) => file && begin(() => planFromFile(project, file));
  const isDragging = takeDroppedFiles(beginWith);

  function move(event: KeyboardEvent & { currentTarget: HTMLElement }) {
    const by = stepOf(event);
    if (!by) return;
    event.preventDefault();
    const links = [...event.currentTarget.querySelectorAll("a")];
    links[links.findIndex((link) => link.matches(":focus")) + by]?.focus();
  }

  const Ways = () => (
    <div class="line">
      <button type="button" class="button" title="Pick one, or drop it here" onClick={() => picker.click()}>
        Plan from a file…
      </button>
      <button type="button" class="button" onClick={() => begin(() => blankPlan(project))}>
        Blank plan
      </button>
      <button type="button" class="button primary" onClick={() => openNewWork()}>
        New work
      </button>
    </div>
  );

  return (
    <section class="wave-list" classList={{ dropping: isDragging() }} aria-label="Waves">
      <FileInput ref={picker} label="Plan file" onFiles={beginWith} />
      <Show
        when={waves().length > 0}
        fallback={
          <div class="empty">
            <h1>No waves yet</h1>
            <p>
              A wave is a batch of related changes. You confirm its plan once. Each row is then built in its
              own worktree, checked, reviewed and merged in turn.
            </p>
            <Ways />
            <p>Or drop a plan file here, or select tickets on the board and press “Plan a wave”.</p>
            <Problem>{action.error()}</Problem>
          </div>
        }
      >
        <header class="toolbar">
          <h1 class="grow">Waves</h1>
          <Ways />
        </header>
        <Problem>{action.error()}</Problem>
        <nav class="pane" aria-label="All waves" onKeyDown={move}>
          <For each={Object.entries(GROUPS)}>
            {([name, states]) => {
              const members = createMemo(() => waves().filter(({ state }) => states.includes(state)));
              return (
                <Show when={members().length > 0}>
                  <h2 class="heading">
                    {name} <span>{members().length}</span>
                  </h2>
                  <For each={members()}>{(wave) => <Entry wave={wave} />}</For>
                </Show>
              );
            }}
          </For>
        </nav>
      </Show>
    </section>
  );
}

function Entry(props: { wave: WaveSummary }) {
  const project = useProject();
  return (
    <a href={project.href(`waves/${props.wave.id}`)}>
      <State look={waveLook(props.wave)} />
      <span class="clip">
        <b>{props.wave.name}</b> <span class="dim">{props.wave.reason}</span>
      </span>
      <span class="dim">{props.wave.total > 1 && capitalized(props.wave.shape)}</span>
      <progress aria-hidden="true" max={props.wave.total || 1} value={props.wave.landed} />
      <span class="dim">
        {props.wave.total > 0 ? `${props.wave.landed} of ${props.wave.total} landed` : "No rows yet"}
      </span>
      <Age at={props.wave.since} />
    </a>
  );
}

import Ellipsis from "lucide-solid/icons/ellipsis";
import { For, Show } from "solid-js";
import { groupBy } from "../../../shared/collections.ts";
import { counted, named } from "../../../shared/text.ts";
import type { RowState, Wave } from "../../../shared/wave/wave.ts";
import { holdersOf } from "../../../shared/wave/wave-carry-over.ts";
import { useProject } from "../../api/project.ts";
import { pressedBy, withKeys } from "../../commands/keymap.ts";
import { openShortcuts } from "../../commands/open.tsx";
import { createAction, Problem } from "../../ui/action.tsx";
import { confirmThen } from "../../ui/dialogs.tsx";
import { Menu } from "../../ui/Menu.tsx";
import { State } from "../../ui/State.tsx";
import { needsConfirmingAgain, waveLook } from "../wave-look.ts";
import { openLearnings } from "./LearnDialog.tsx";
import { isStanding, lookInFlight, rowLook } from "./row-look.ts";
import { steeringOf } from "./steering.ts";

const STATES: RowState[] = ["landed", "landing", "working", "ready", "waiting", "blocked", "pending"];

const idsIn = ({ rows }: Wave, ...states: RowState[]) =>
  rows.filter(({ state }) => states.includes(state)).map(({ id }) => id);

function whatClosingDoes(wave: Wave) {
  const [atWork, landing] = [idsIn(wave, "working", "waiting"), idsIn(wave, "landing")];
  const left = wave.total - wave.landed;
  return [
    atWork.length > 0
      ? `This stops the ${atWork.length > 1 ? "rows" : "row"} ${named(atWork)}. The work so far is kept.`
      : "No run is stopped.",
    landing.length > 0 && "A merge that has begun is finished, and no other begins.",
    wave.isMergeAuthorized && "The merge authorization ends.",
    left > 0
      ? `The carry-over lists what merged, and the ${counted(left, "row")} left for the next wave.`
      : "The carry-over lists what merged.",
  ]
    .filter(Boolean)
    .join(" ");
}

/** Counts the rows by the words that they show. */
function describeProgress(wave: Wave) {
  const standing = wave.rows.filter(isStanding).map(({ id }) => id);
  const holders = holdersOf(wave.rows);
  const isHeldBack = (id: string) => holders.get(id)?.some((other) => standing.includes(other));
  const words = STATES.slice(1).flatMap((state) =>
    wave.rows
      .filter((row) => row.state === state)
      .map((row) => lookInFlight(row, isHeldBack(row.id)).word.replace(/^./, (first) => first.toLowerCase())),
  );
  const counts = [...groupBy(words, (word) => word)].map(
    ([word, { length }]) => `${length} ${length > 1 ? word.replace("needs", "need") : word}`,
  );
  return [`${wave.landed} of ${wave.total} landed`, ...counts].join(" · ");
}

const Progress = (props: { wave: Wave }) => (
  <div class="line flight-progress">
    <div
      class="shares"
      role="progressbar"
      aria-label="Rows landed"
      aria-valuenow={props.wave.landed}
      aria-valuemax={props.wave.total}
    >
      <For each={STATES}>
        {(state) => (
          <i data-tone={rowLook(state).tone} style={{ "flex-grow": idsIn(props.wave, state).length }} />
        )}
      </For>
    </div>
    <p class="dim clip">{describeProgress(props.wave)}</p>
  </div>
);

export function FlightHeader(props: { wave: Wave; hasGraph: boolean; onGraph(): void }) {
  const project = useProject();
  const steering = steeringOf(project, props.wave.id);
  const action = createAction();
  const isOver = () => props.wave.state === "succeeded";

  const authorize = () =>
    confirmThen(
      {
        title: `Let pilot merge into ${props.wave.base}?`,
        text: `Each row of "${props.wave.name}" whose goal allows a commit is then merged once it has passed, without asking you, and even if nobody has read its diff. This holds for the plan as it is now, and you can withdraw it at any time.`,
        submit: "Authorize merging",
      },
      () => steering.authorize(true),
    );
  const close = () =>
    confirmThen(
      { title: `Close "${props.wave.name}"?`, text: whatClosingDoes(props.wave), submit: "Close the wave" },
      steering.close,
    );

  return (
    <header class="stack">
      <div class="line">
        <h1 class="clip">{props.wave.name}</h1>
        <State look={waveLook(props.wave)} />
        <span class="grow" />
        <button
          type="button"
          class="button quiet dim"
          aria-pressed={props.hasGraph}
          {...pressedBy("wave.graph")}
          title={withKeys("Show or hide the graph", "wave.graph")}
          onClick={props.onGraph}
        >
          Graph
        </button>
        <Show when={!isOver()}>
          <button
            type="button"
            class="button"
            {...pressedBy("wave.pause")}
            title={
              props.wave.isPaused
                ? undefined
                : withKeys("Runs that have started go on. No row starts or lands", "wave.pause")
            }
            onClick={() => action.run(() => steering.pause(!props.wave.isPaused))}
          >
            {props.wave.isPaused ? "Resume" : "Pause"}
          </button>
        </Show>
        <button type="button" class="button" classList={{ primary: isOver() }} onClick={close}>
          Close…
        </button>
        <Menu
          label="Wave menu"
          entries={[
            {
              label: "Retry every blocked row",
              act: () => steering.retry(),
              disabled: idsIn(props.wave, "blocked").length === 0,
            },
            { label: "Show the learnings", act: openLearnings },
            { label: "Keys", shortcut: "page.shortcuts", act: openShortcuts },
          ]}
        >
          <Ellipsis />
        </Menu>
      </div>
      <div class="line wrap flight-facts">
        <Progress wave={props.wave} />
        <Show when={!isOver()}>
          <section class="line" aria-label="Merge authorization">
            <State
              look={
                props.wave.isMergeAuthorized
                  ? { tone: "working", word: `Pilot may merge into ${props.wave.base}` }
                  : { tone: "ended", word: `You merge each row into ${props.wave.base}` }
              }
            />
            <button
              type="button"
              class="button small"
              disabled={!props.wave.isMergeAuthorized && !props.wave.isConfirmed}
              onClick={() =>
                props.wave.isMergeAuthorized ? action.run(() => steering.authorize(false)) : authorize()
              }
            >
              {props.wave.isMergeAuthorized ? "Withdraw" : "Authorize merging…"}
            </button>
          </section>
        </Show>
      </div>
      <Show when={needsConfirmingAgain(props.wave)}>
        <div class="notice line" role="status">
          <p class="grow">The plan has changed. No row starts or lands until you confirm it again.</p>
          <a class="button primary" href={project.href(`waves/${props.wave.id}?confirm`)}>
            Confirm again…
          </a>
        </div>
      </Show>
      <Problem>{action.error()}</Problem>
    </header>
  );
}

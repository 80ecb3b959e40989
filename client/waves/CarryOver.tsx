import "./flight/flight.css";
import { useNavigate } from "@solidjs/router";
import { createEffect, createSignal, Index, Show } from "solid-js";
import { pullName } from "../../shared/pull.ts";
import { counted, shortSha, timeOf } from "../../shared/text.ts";
import type { Wave } from "../../shared/wave/wave.ts";
import type { DroppedRow, LeftRow, MergedRow } from "../../shared/wave/wave-carry-over.ts";
import { useProject } from "../api/project.ts";
import { pressedBy } from "../commands/keymap.ts";
import { createAction, Problem } from "../ui/action.tsx";
import { type Look, State } from "../ui/State.tsx";
import { diffPath, RowName, RowRefs } from "./flight/fields.tsx";
import { useRowKeys } from "./flight/keys.ts";
import { openLearn, openLearnings } from "./flight/LearnDialog.tsx";
import { asSentence, rowLook } from "./flight/row-look.ts";
import { steeringOf } from "./flight/steering.ts";
import { waveLook } from "./wave-look.ts";

/** Nothing is at work any more. */
function leftLook({ state, cause, heldBy }: LeftRow): Look {
  if (cause === "asked" || cause === "design-problem") return { tone: "input", word: "Unanswered" };
  if (cause === "interrupted" || state === "working" || state === "landing")
    return { tone: "ended", word: "Stopped" };
  return rowLook(state, heldBy.length > 0);
}

/** Where a row's work can be seen. */
function Places(props: { wave: string; row: LeftRow | MergedRow }) {
  const project = useProject();
  return (
    <>
      <Show when={props.row.pr}>
        {(pull) => (
          <a class="button small quiet" href={pull().url} target="_blank" rel="noreferrer">
            {pullName(pull())}
          </a>
        )}
      </Show>
      <Show when={props.row.branch}>
        {(branch) => (
          <a
            class="button small"
            {...pressedBy("wave.diff", "page.open")}
            href={project.href(diffPath(branch()))}
          >
            Read the diff
          </a>
        )}
      </Show>
      <Show when={props.row.run}>
        <a class="button small" {...pressedBy("wave.run")} href={project.href(`runs/${props.row.run}`)}>
          Its run
        </a>
      </Show>
      <button
        type="button"
        class="button small"
        {...pressedBy("wave.learn")}
        onClick={() => openLearn(props.wave, props.row)}
      >
        Learn from it…
      </button>
    </>
  );
}

const Left = (props: { wave: string; row: LeftRow; onShow(id: string): void }) => (
  <li data-row={props.row.id} data-standing="" aria-label={`Row ${props.row.id}`} tabindex="-1">
    <State look={leftLook(props.row)} />
    <div class="stack row-notes">
      <div class="line">
        <RowName row={props.row} />
        <code class="dim grow clip branch" title={props.row.worktree ?? undefined}>
          {props.row.branch}
        </code>
        <Places wave={props.wave} row={props.row} />
      </div>
      <Show when={props.row.heldBy.length === 0 || props.row.cause}>
        <p class="words reason dim">{asSentence(props.row.reason)}</p>
      </Show>
      <div class="line wrap carried-decision">
        <RowRefs label="Held back by" ids={props.row.heldBy} onShow={props.onShow} />
        <p>
          <b>Decide:</b> {props.row.decision}
        </p>
      </div>
    </div>
  </li>
);

const Merged = (props: { wave: string; row: MergedRow }) => (
  <li
    data-row={props.row.id}
    data-standing={props.row.isDiffOpened ? undefined : ""}
    aria-label={`Row ${props.row.id}`}
    tabindex="-1"
  >
    <State look={rowLook("landed")} />
    <div class="line">
      <RowName row={props.row} />
      <span class="grow" />
      <Show when={!props.row.isDiffOpened}>
        <State look={{ tone: "input", word: "Diff not opened" }} />
      </Show>
      <code class="dim" title={props.row.commit}>
        {shortSha(props.row.commit)}
      </code>
      <Places wave={props.wave} row={props.row} />
    </div>
  </li>
);

function Dropped(props: { row: DroppedRow }) {
  const project = useProject();
  return (
    <li>
      <State look={{ tone: "ended", word: "Dropped" }} />
      <div class="line">
        <span class="id clip">{props.row.id}</span>
        <span class="dim grow clip">
          Its work is on <code>{props.row.branch}</code>.
        </span>
        <a class="button small" href={project.href(diffPath(props.row.branch))}>
          Read the diff
        </a>
      </div>
    </li>
  );
}

/** What a closed wave has merged, and what it has left. */
export function CarryOver(props: { wave: Wave }) {
  let page!: HTMLElement;
  const project = useProject();
  const navigate = useNavigate();
  const show = useRowKeys(() => page);
  const steering = steeringOf(project, props.wave.id);
  const action = createAction();
  const merged = () => props.wave.carryOver?.merged ?? [];
  const left = () => props.wave.carryOver?.left ?? [];
  const unread = () => merged().filter(({ isDiffOpened }) => !isDiffOpened).length;

  const [wanted, setWanted] = createSignal<string>();
  const startNext = async () => setWanted((await steering.next()).id);
  // The answer can come before the new wave's event.
  createEffect(() => {
    const next = project.waves.get(wanted());
    if (next) navigate(project.href(`waves/${next.id}${next.state === "draft" ? "?confirm" : ""}`));
  });

  return (
    <section ref={page} class="flight stack" aria-label="Carry-over">
      <header class="stack">
        <div class="line">
          <h1 class="clip">{props.wave.name}</h1>
          <State look={waveLook(props.wave)} />
          <span class="grow" />
          <button type="button" class="button quiet dim" onClick={openLearnings}>
            Learnings
          </button>
          <Show when={left().length > 0}>
            <Show when={!props.wave.next}>
              <button
                type="button"
                class="button"
                title={
                  props.wave.isCarryOverWaiting
                    ? "The app no longer opens on it"
                    : "The app opens on it again"
                }
                onClick={() => action.run(() => steering.putAside(props.wave.isCarryOverWaiting))}
              >
                {props.wave.isCarryOverWaiting ? "Put aside" : "Bring back"}
              </button>
            </Show>
            <button
              type="button"
              class="button primary"
              aria-busy={action.isBusy()}
              onClick={() => action.run(startNext)}
            >
              {props.wave.next ? "Open the next wave" : "Start the next wave…"}
            </button>
          </Show>
        </div>
        <p class="dim">
          Closed {timeOf(props.wave.since)} · {merged().length} of {counted(props.wave.total, "row")} merged
          into {props.wave.base}
          {unread() > 0 && ` · ${counted(unread(), "diff")} that nobody has opened`}
        </p>
        <Problem>{action.error()}</Problem>
      </header>
      <div class="carry-over">
        <Show when={left().length > 0}>
          <section aria-label="Not merged">
            <h2 class="heading">Not merged · {left().length}</h2>
            <ul class="rows">
              <Index each={left()}>{(row) => <Left wave={props.wave.id} row={row()} onShow={show} />}</Index>
            </ul>
          </section>
        </Show>
        <Show when={props.wave.carryOver?.dropped?.length}>
          {(count) => (
            <section aria-label="Dropped">
              <h2 class="heading">Dropped from the plan · {count()}</h2>
              <ul class="rows">
                <Index each={props.wave.carryOver?.dropped}>{(row) => <Dropped row={row()} />}</Index>
              </ul>
            </section>
          )}
        </Show>
        <Show when={merged().length > 0}>
          <section aria-label="Merged">
            <h2 class="heading">Merged · {merged().length}</h2>
            <ul class="rows">
              <Index each={merged()}>{(row) => <Merged wave={props.wave.id} row={row()} />}</Index>
            </ul>
          </section>
        </Show>
      </div>
    </section>
  );
}

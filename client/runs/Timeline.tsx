import "./timeline.css";
import ChevronRight from "lucide-solid/icons/chevron-right";
import { createEffect, createMemo, createSignal, For, Index, type JSX, on, Show } from "solid-js";
import type { Attempt, Run } from "../../shared/run.ts";
import { describeDuration } from "../../shared/run-stats.ts";
import { counted } from "../../shared/text.ts";
import { stepOf } from "../ui/arrows.ts";
import { type Look, Mark, RUN_LOOKS, stepLook } from "../ui/State.tsx";
import { scaleOf, spansOf, type Track, tracksOf } from "./tracks.ts";

type Props = { run: Run; now: number; chosen: Attempt | undefined; onChoose(attempt: string): void };
type Shared = Props & { place(time: number): number };

/** Every attempt of a run on one axis of time. */
export function Timeline(props: Props) {
  const tracks = createMemo(() => tracksOf(props.run.combo.steps, props.run.attempts));
  const scale = createMemo(() => scaleOf(props.run.attempts, props.now));

  let list!: HTMLOListElement;

  // Only the list scrolls, so that the page holds still under a reader.
  createEffect(
    on(
      () => props.chosen,
      () => {
        const row = list.querySelector<HTMLElement>(".chosen");
        if (!row) return;
        const lowest = row.offsetTop + row.offsetHeight - list.clientHeight;
        list.scrollTop = Math.min(row.offsetTop, Math.max(list.scrollTop, lowest));
      },
    ),
  );

  function move(event: KeyboardEvent & { currentTarget: HTMLElement }) {
    const by = stepOf(event);
    if (!by) return;
    event.preventDefault();
    const rows = [...event.currentTarget.querySelectorAll<HTMLElement>(".choose:enabled")];
    const from = rows.findIndex((row) => row.parentElement?.contains(document.activeElement));
    rows[from + by]?.focus();
    rows[from + by]?.click();
  }

  return (
    <ol ref={list} class="timeline" aria-label="Timeline" onKeyDown={move}>
      <Index each={tracks()}>{(track) => <TrackRows {...props} place={scale()} track={track()} />}</Index>
    </ol>
  );
}

function TrackRows(props: Shared & { track: Track }) {
  const [isUnfolded, setUnfolded] = createSignal(false);
  const holdsChosen = () => props.track.earlier.some(({ id }) => id === props.chosen?.id);
  const isOpen = () => isUnfolded() || holdsChosen();
  const name = () => (props.track.isFix ? "Fixer" : props.track.step);
  const detail = () => (props.track.kind === "parallel" ? "side by side" : props.track.label);
  const summary = () => props.run.steps.find(({ name }) => name === props.track.step);
  const look = () => {
    if (props.track.latest) return stepLook(props.track.latest);
    return RUN_LOOKS[(props.track.kind === "parallel" && summary()?.state) || "pending"];
  };
  const depth = () => Number(props.track.group !== undefined) + Number(props.track.isFix);

  function toggle() {
    const wasOpen = isOpen();
    setUnfolded(!wasOpen);
    if (wasOpen && holdsChosen()) props.onChoose(props.track.latest?.id ?? "");
  }

  return (
    <li
      aria-label={[name(), props.track.isFix && `of ${props.track.step}`, props.track.label]
        .filter(Boolean)
        .join(" ")}
    >
      <Row
        {...props}
        name={name()}
        detail={detail()}
        depth={depth()}
        look={look()}
        attempt={props.track.latest}
        folded={isOpen() ? [] : props.track.earlier}
      >
        <Show when={props.track.earlier.length}>
          {(count) => (
            <button
              type="button"
              class="tag fold"
              aria-expanded={isOpen()}
              aria-label={counted(count(), "earlier attempt")}
              title={counted(count(), "earlier attempt")}
              onClick={toggle}
            >
              +{count()} <ChevronRight />
            </button>
          )}
        </Show>
      </Row>
      <Show when={isOpen()}>
        <For each={props.track.earlier}>
          {(attempt, at) => (
            <Row
              {...props}
              name={`${props.track.isFix ? "Round" : "Attempt"} ${at() + 1}`}
              detail={attempt.isFix || attempt.label === props.track.label ? undefined : attempt.label}
              depth={depth() + 1}
              look={stepLook(attempt)}
              attempt={attempt}
              folded={[]}
            />
          )}
        </For>
      </Show>
    </li>
  );
}

type RowProps = Shared & {
  name: string;
  detail?: string;
  depth: number;
  look: Look;
  attempt?: Attempt;
  folded: Attempt[];
  children?: JSX.Element;
};

function Row(props: RowProps) {
  const took = () => {
    const whole =
      props.attempt?.state !== "skipped" && props.attempt && spansOf(props.attempt, props.now)?.whole;
    return whole ? describeDuration(whole.to - whole.from) : "";
  };
  const isChosen = () => props.attempt !== undefined && props.attempt.id === props.chosen?.id;
  return (
    <div class="track" classList={{ chosen: isChosen() }} style={{ "--depth": props.depth }}>
      <button
        type="button"
        class="line choose"
        disabled={!props.attempt}
        aria-current={isChosen()}
        title={[props.name, props.detail].filter(Boolean).join(" · ")}
        onClick={() => props.attempt && props.onChoose(props.attempt.id)}
      >
        <Mark tone={props.look.tone} />
        <span class="clip">
          {props.name} <small class="dim">{props.detail && `· ${props.detail}`}</small>
        </span>
      </button>
      <span class="folds">{props.children}</span>
      <span class="bars" aria-hidden="true" title="Solid: at work. Hatched: waiting.">
        <For each={props.folded}>{(attempt) => <Bar {...props} attempt={attempt} isFolded />}</For>
        <Show when={props.attempt}>{(attempt) => <Bar {...props} attempt={attempt()} />}</Show>
      </span>
      <span class="word clip" data-tone={props.look.tone}>
        {props.look.word}
      </span>
      <span class="took dim">{took()}</span>
    </div>
  );
}

function Bar(props: Shared & { attempt: Attempt; isFolded?: boolean }) {
  const box = createMemo(() => {
    const spans = props.attempt.state !== "skipped" && spansOf(props.attempt, props.now);
    if (!spans) return undefined;
    const [left, worked, right] = [spans.whole.from, spans.work.to, spans.whole.to].map(props.place) as [
      number,
      number,
      number,
    ];
    return {
      "--from": left,
      width: `${100 * (right - left)}%`,
      "--worked": `${right > left ? (100 * (worked - left)) / (right - left) : 100}%`,
    };
  });
  return (
    <Show when={box()}>
      <i classList={{ folded: props.isFolded }} data-tone={stepLook(props.attempt).tone} style={box()} />
    </Show>
  );
}

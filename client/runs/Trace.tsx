import { useSearchParams } from "@solidjs/router";
import { createMemo, createSignal, For, Show } from "solid-js";
import { hasPassed, isActive, type Run, type RunSummary } from "../../shared/run.ts";
import { shortId } from "../../shared/text.ts";
import { DartToWave } from "../grill/DartToWave.tsx";
import { Grilling, hasGrilling, isGrilling } from "../grill/Grilling.tsx";
import { keepInAddress } from "../ui/address.ts";
import { Loaded } from "../ui/Loaded.tsx";
import { Mark, runLook } from "../ui/State.tsx";
import { nameView } from "../ui/title.ts";
import { AttemptView } from "./AttemptView.tsx";
import { createClock } from "./clock.ts";
import { Need } from "./Need.tsx";
import { needOf } from "./need-of.ts";
import { RunHeader } from "./RunHeader.tsx";
import { RunReview } from "./RunReview.tsx";
import { attemptIn, createRun } from "./run.ts";
import { Timeline } from "./Timeline.tsx";

/** What needs a person, or else what is going on, what went wrong, or what came last. */
function attemptOfNote({ attempts }: Run) {
  const current = attempts.filter(
    ({ isSuperseded, state }) => !isSuperseded && state !== "skipped" && state !== "pending",
  );
  return (
    current.find((attempt) => isActive(attempt) && needOf(attempt)) ??
    current.find(isActive) ??
    current.findLast(({ state }) => state === "failed") ??
    current.find((attempt) => !hasPassed(attempt)) ??
    current.at(-1) ??
    attempts.at(-1)
  );
}

export function Trace(props: { run: RunSummary }) {
  const fetched = createRun(props.run.id);
  nameView(() => [props.run.name, shortId(props.run.id)].join(" "));
  const now = createClock(() => isActive(props.run));
  return (
    <section class="trace stack" aria-label="Trace">
      <RunHeader summary={props.run} run={fetched.value()} now={now()} />
      <Loaded from={fetched}>{(run) => <Body run={run()} now={now()} />}</Loaded>
    </section>
  );
}

function Body(props: { run: Run; now: number }) {
  const [search, setSearch] = useSearchParams<{ attempt: string }>();
  const [view, setView] = createSignal<string>();
  keepInAddress({ shown: () => ({ part: view() }), show: ({ part }) => setView(part) });
  const chosen = createMemo(() => attemptIn(props.run, search.attempt) ?? attemptOfNote(props.run));
  const choose = (attempt: string) => setSearch({ attempt }, { replace: true });
  const haltedAt = () => props.run.steps.find((step) => !hasPassed(step))?.name;
  const needs = createMemo(() =>
    props.run.attempts.filter((attempt) => isActive(attempt) && needOf(attempt)),
  );

  return (
    <>
      <Show when={hasGrilling(props.run)}>
        <Grilling run={props.run} />
      </Show>
      <For each={needs().filter((attempt) => !attempt.rerun?.finding && !isGrilling(attempt))}>
        {(attempt) => <Need run={props.run} attempt={attempt} />}
      </For>
      <Show when={needs().length === 0 && props.run.reason}>
        <p class="line halt" role="status">
          <Mark tone={runLook(props.run).tone} />
          <span class="words">
            <b>{props.run.state !== "waiting" && haltedAt()}</b> {props.run.reason}
          </span>
        </p>
      </Show>
      <Show when={props.run.review}>{(review) => <RunReview run={props.run} review={review()} />}</Show>
      <DartToWave run={props.run} />
      <Show when={search.attempt && !attemptIn(props.run, search.attempt)}>
        <p class="notice">This run has no step with the id in the address.</p>
      </Show>
      <Timeline run={props.run} now={props.now} chosen={chosen()} onChoose={choose} />
      <Show when={chosen()} keyed>
        {(attempt) => (
          <AttemptView run={props.run} attempt={attempt} onChoose={choose} view={view()} onView={setView} />
        )}
      </Show>
    </>
  );
}

import "./review.css";
import { A, useSearchParams } from "@solidjs/router";
import { onMount, Show } from "solid-js";
import type { OnWork } from "../../shared/work.ts";
import { useProject } from "../api/project.ts";
import { Problem } from "../ui/action.tsx";
import { isFocusFree } from "../ui/focus.ts";
import { settled } from "../ui/settled.ts";
import { nameView } from "../ui/title.ts";
import { keepPlaceInAddress } from "./address.ts";
import { Beside } from "./Beside.tsx";
import { useBaseChoice } from "./base-choice.tsx";
import { DiffView } from "./diff/DiffView.tsx";
import { FileTree } from "./diff/FileTree.tsx";
import { useReviewCommands } from "./keys.ts";
import { createLive, type Live, type LiveState } from "./live.ts";
import { noteOpened } from "./opened.ts";
import { view } from "./preferences.ts";
import { ReviewList } from "./ReviewList.tsx";
import { createReading, ReadingContext, useReading } from "./reading.ts";
import { Toolbar } from "./Toolbar.tsx";
import { ViewBar } from "./ViewBar.tsx";

type Address = { work: string; base: string };

function NoRows() {
  const { work, diff, filter, setFilter } = useReading();
  return (
    <div class="empty">
      <Show
        when={diff().files.length === 0}
        fallback={
          <>
            <h1>No file matches "{filter()}"</h1>
            <button type="button" class="button" onClick={() => setFilter("")}>
              Clear the filter
            </button>
          </>
        }
      >
        <h1>No changes against {work().baseBranch}</h1>
        <p>Edits show here as they are made, committed or not.</p>
      </Show>
    </div>
  );
}

function OpenWork(props: { on: OnWork; live: Live; state: LiveState }) {
  const reading = createReading(props.on, props.live, () => props.state);
  useReviewCommands(reading);
  noteOpened(reading);
  const leavePlace = keepPlaceInAddress(reading);
  nameView(() => reading.work().title);
  onMount(() => isFocusFree() && reading.cursor.focus());

  return (
    <ReadingContext.Provider value={reading}>
      <Toolbar />
      <Problem>{props.live.error()}</Problem>
      <div class="review-body">
        <div
          class="review-diff"
          on:wheel={{ handleEvent: leavePlace, passive: true }}
          on:pointerup={leavePlace}
          on:keyup={leavePlace}
        >
          <Show when={view.hasTree.value() && reading.diff().files.length > 0}>
            <FileTree />
          </Show>
          <div class="review-main">
            <ViewBar />
            <Problem>{reading.diff().problem}</Problem>
            <Show when={reading.rows().length > 0} fallback={reading.diff().problem ? undefined : <NoRows />}>
              <DiffView />
            </Show>
          </div>
        </div>
        <Show when={view.hasPanels.value()}>
          <Beside />
        </Show>
      </div>
    </ReadingContext.Provider>
  );
}

function WorkReview(props: { on: OnWork }) {
  const project = useProject();
  const live = createLive(props.on);
  const chooseBase = useBaseChoice(props.on);
  const absent = () => (
    <div class="empty">
      <Show when={live.error()} fallback={<output class="dim">Reading the changes…</output>}>
        <h1>This cannot be reviewed</h1>
        <Problem>{live.error()}</Problem>
        <div class="line">
          <button type="button" class="button" onClick={chooseBase}>
            Change the base
          </button>
          <A class="button" href={project.href("review")}>
            All to review
          </A>
        </div>
      </Show>
    </div>
  );
  // The checkout becomes another piece of work when its branch is switched.
  return (
    <Show when={live.value()} fallback={absent()}>
      {(state) => (
        <Show when={state().work.key} keyed>
          {(_key) => <OpenWork on={props.on} live={live} state={state()} />}
        </Show>
      )}
    </Show>
  );
}

export function Review() {
  const [address] = useSearchParams<Address>();
  const on = settled(() =>
    address.work ? { work: address.work, ...(address.base && { base: address.base }) } : undefined,
  );
  return (
    <section
      class="screen"
      classList={{ "review-wide": on() && !view.hasAgents.value() }}
      aria-label="Review"
    >
      <Show when={on()} keyed fallback={<ReviewList />}>
        {(named) => <WorkReview on={named} />}
      </Show>
    </section>
  );
}

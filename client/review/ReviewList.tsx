import { A, useNavigate } from "@solidjs/router";
import { createSignal, For, Show } from "solid-js";
import { answerOf } from "../../shared/answer.ts";
import type { Reviewable } from "../../shared/review.ts";
import { createFetched } from "../api/fetched.ts";
import { routes, useProject } from "../api/project.ts";
import { Age } from "../ui/Age.tsx";
import { createAction, Problem } from "../ui/action.tsx";
import { stepOf } from "../ui/arrows.ts";
import { Loaded } from "../ui/Loaded.tsx";
import { listen } from "../ui/listen.ts";
import { agentLook, State } from "../ui/State.tsx";
import { settled } from "../ui/settled.ts";
import { reviewPath } from "./subject.ts";

const PLACES = { worktree: "Worktrees", checkout: "The checkout", branch: "Branches with unmerged commits" };
const LISTED = 100;

function Entry(props: { of: Reviewable }) {
  const project = useProject();
  return (
    <li>
      <A class="line" href={project.href(reviewPath(props.of.work))}>
        <b class="clip">{props.of.title}</b>
        <code class="dim clip grow">{props.of.branch === props.of.title ? "" : props.of.branch}</code>
        <Show when={project.tickets.get(props.of.ticket)?.status === "in_review"}>
          <span class="tag">in review</span>
        </Show>
        <Show when={props.of.isDirty}>
          <span class="tag">uncommitted changes</span>
        </Show>
        <Show when={props.of.place !== "branch" && props.of.isUnmerged}>
          <span class="tag">unmerged commits</span>
        </Show>
        <Show when={!props.of.isDirty && !props.of.isUnmerged}>
          <span class="dim">No changes</span>
        </Show>
        <Show when={props.of.place === "worktree" && project.agents.get(props.of.agent)}>
          {(agent) => <State look={agentLook(agent())} />}
        </Show>
        <Show when={props.of.at}>{(at) => <Age at={at()} />}</Show>
      </A>
    </li>
  );
}

function moveFocus(event: KeyboardEvent) {
  const stops = [...document.querySelectorAll<HTMLElement>(".review-list :is(input, li > a)")];
  const at = event.target instanceof HTMLElement ? stops.indexOf(event.target) : -1;
  const by = stepOf(event);
  if (!by || at < 0) return;
  event.preventDefault();
  stops[at + by]?.focus();
}

/** What there is to review, and a field that opens anything else. */
export function ReviewList() {
  const project = useProject();
  const { param } = project;
  const navigate = useNavigate();
  const list = createFetched(
    settled(() => project.agents.plain().map(({ state }) => state)),
    () => answerOf(routes.review.list.$get({ param })),
  );
  const all = settled(() => list.value() ?? []);
  const [typed, setTyped] = createSignal("");
  const opening = createAction();
  const wanted = () => typed().trim();
  const matching = (place: string) =>
    all().filter(
      (one) =>
        one.place === place && `${one.title} ${one.branch}`.toLowerCase().includes(wanted().toLowerCase()),
    );
  listen("focus", ({ target }) => target === window && list.refresh());

  async function open(event: SubmitEvent) {
    event.preventDefault();
    await opening.run(async () => {
      const matches = Object.keys(PLACES).flatMap(matching);
      const work = await answerOf(routes.work.$get({ param, query: { work: wanted() } })).then(
        ({ key }) => key,
        (failure) => (matches.length === 1 && matches[0] ? matches[0].work : Promise.reject(failure)),
      );
      navigate(project.href(reviewPath(work)));
    });
  }

  return (
    <div class="review-list stack" on:keydown={moveFocus}>
      <form class="line" onSubmit={open}>
        <input
          ref={(input) => queueMicrotask(() => input.focus())}
          class="control"
          aria-label="What to review"
          placeholder="A branch, a pull request's address or #number, or a worktree's path"
          onInput={(event) => setTyped(event.currentTarget.value)}
        />
        <button type="submit" class="button" aria-busy={opening.isBusy()} disabled={!wanted()}>
          Review
        </button>
      </form>
      <Problem>{opening.error()}</Problem>
      <Loaded from={list}>
        {() => (
          <For each={Object.entries(PLACES)}>
            {([place, title]) => (
              <Show when={matching(place).length}>
                {(count) => (
                  <section aria-label={title}>
                    <h2 class="heading">{title}</h2>
                    <ul class="rows">
                      <For each={matching(place).slice(0, LISTED)}>{(one) => <Entry of={one} />}</For>
                    </ul>
                    <Show when={count() > LISTED}>
                      <p class="heading">And {count() - LISTED} more. Type a part of the name to find one.</p>
                    </Show>
                  </section>
                )}
              </Show>
            )}
          </For>
        )}
      </Loaded>
      <Show when={all().length === 1}>
        <p class="dim">
          An agent that you start in a worktree shows here, as does each branch with unmerged commits.
        </p>
      </Show>
    </div>
  );
}

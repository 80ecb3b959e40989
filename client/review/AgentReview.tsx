import "./agent-review.css";
import { A } from "@solidjs/router";
import ChevronRight from "lucide-solid/icons/chevron-right";
import { createMemo, createSignal, For, Index, Show } from "solid-js";
import { tallyFindings } from "../../shared/agent-review.ts";
import { answerOf } from "../../shared/answer.ts";
import { isActive, type RunSummary, singleSteps } from "../../shared/run.ts";
import { isSameCode } from "../../shared/work.ts";
import { createFetched } from "../api/fetched.ts";
import { routes, useProject } from "../api/project.ts";
import { DEEP_REVIEW, FLASH_REVIEW, startReview } from "../runs/controls.ts";
import { ReviewReport, verdictLook } from "../runs/ReviewReport.tsx";
import { diffHref } from "../runs/RunReview.tsx";
import { createRun } from "../runs/run.ts";
import { createAction, Problem } from "../ui/action.tsx";
import { Mark, runLook, State, stepLook } from "../ui/State.tsx";
import { repeatWhileVisible } from "../ui/visible.ts";
import { createActionsDone } from "./findings.ts";
import type { Subject } from "./subject.ts";

// A verdict that is carried over to a commit is not announced.
const ASK_AGAIN_MS = 3000;

const OFFERS = [
  { name: FLASH_REVIEW, about: "One cheap, read-only model reads the whole diff" },
  { name: DEEP_REVIEW, about: "Three blind reviewers, one of which probes the tests with mutations" },
];

/** Starts a review of the work, and shows the latest of each kind. */
export function AgentReview(props: Subject) {
  const project = useProject();
  const action = createAction();
  const [started, setStarted] = createSignal<{ work: string; run: string }>();
  const key = createMemo(() => props.work.key);
  const head = createMemo(() => props.code.head);
  const actionsDone = createActionsDone(project);
  const listed = createFetched(
    () => [key(), actionsDone(), project.connection()],
    () => answerOf(routes["agent-review"].$get({ param: project.param, query: { work: key() } })),
  );
  const heads = createFetched(
    () => [listed.value(), head()],
    async () =>
      listed.value()?.length
        ? answerOf(routes["agent-review"].heads.$get({ param: project.param, query: { work: key() } }))
        : undefined,
  );
  const mayBeCarried = () => listed.value()?.some((id) => (heads.value()?.[id] ?? head()) !== head());
  repeatWhileVisible(ASK_AGAIN_MS, () => mayBeCarried() && heads.refresh());
  const shown = createMemo(() => {
    const own = started()?.work === key() ? [started()?.run] : [];
    const runs = [...own, ...(listed.value() ?? [])].flatMap((id) => project.runs.get(id) ?? []);
    return runs
      .toSorted((a, b) => b.startedAt - a.startedAt)
      .filter(({ name }, at, all) => all.findIndex((run) => run.name === name) === at);
  });

  async function start(combo: string) {
    const { key: work, baseBranch } = props.work;
    setStarted({ work, run: (await startReview(project, combo, work, baseBranch)).id });
  }

  return (
    <section class="stack agent-review" aria-label="Agent review">
      <h2>Agent review</h2>
      <div class="line wrap">
        <For each={OFFERS}>
          {({ name, about }) => (
            <button
              type="button"
              class="button"
              title={about}
              aria-busy={action.isBusy()}
              disabled={shown().some((run) => run.name === name && isActive(run))}
              onClick={() => action.run(() => start(name))}
            >
              {name}
            </button>
          )}
        </For>
      </div>
      <Problem>{action.error() ?? listed.error()}</Problem>
      <For
        each={shown().map(({ id }) => id)}
        fallback={<p class="dim">Agents read the whole diff, in copies of the code. They post nowhere.</p>}
      >
        {(id, at) => (
          <Show when={project.runs.get(id)}>
            {(run) => (
              <Reviewed {...props} run={run()} judgedHead={heads.value()?.[id]} isNewest={at() === 0} />
            )}
          </Show>
        )}
      </For>
    </section>
  );
}

function Reviewed(props: Subject & { run: RunSummary; judgedHead?: string; isNewest: boolean }) {
  const project = useProject();
  const action = createAction();
  const whole = createRun(props.run.id);
  const review = () => whole.value()?.review;
  const verdict = createMemo(() => {
    const known = review();
    return known && !known.isReplaced && !isActive(props.run) ? verdictLook(known) : undefined;
  });
  const isStale = () => {
    const code = review()?.gathered.code;
    // Without a verdict, findings hold for as long as the files do.
    return (
      code !== undefined && !isSameCode({ ...code, head: props.judgedHead ?? props.code.head }, props.code)
    );
  };
  const [wantsOpen, setWantsOpen] = createSignal<boolean>();
  const isOpen = () => wantsOpen() ?? (isActive(props.run) || (props.isNewest && !isStale()));
  const canSend = () =>
    !isActive(props.run) && review()?.findings.some(({ standing }) => standing !== "dismissed");
  const [sentTo, setSentTo] = createSignal<string>();
  async function send() {
    const { agent } = await answerOf(
      routes["agent-review"][":id"].send.$post({ param: project.at(props.run.id) }),
    );
    setSentTo(agent.name);
  }
  const working = () =>
    singleSteps(props.run.steps).filter((step) => step.kind === "agent" || isActive(step));
  return (
    <section class="stack reviewed" aria-label={props.run.name}>
      <div class="line">
        <A class="clip" href={project.href(`runs/${props.run.id}`)} title="Open the run">
          <b>{props.run.name}</b>
        </A>
        <span class="grow" />
        <Show when={isStale()}>
          <span class="tag" title="The code or its base has changed since, so lines may have moved">
            Stale
          </span>
        </Show>
        <State look={verdict() ?? runLook(props.run)} />
      </div>
      <Show when={isActive(props.run)}>
        <div class="line wrap" role="status">
          <Index each={working()}>
            {(step) => (
              <span class="state" data-tone={stepLook(step()).tone} title={stepLook(step()).word}>
                <Mark tone={stepLook(step()).tone} />
                {step().name}
              </span>
            )}
          </Index>
          <span class="grow" />
          <button
            type="button"
            class="button small quiet"
            onClick={() => action.run(() => project.stopRun(props.run.id))}
          >
            Stop
          </button>
        </div>
      </Show>
      <Show
        when={
          !verdict() && props.run.reason && !review()?.findings.some(({ standing }) => standing === "waiting")
        }
      >
        <p class="words">
          {props.run.reason} <A href={project.href(`runs/${props.run.id}`)}>Open the run</A>
        </p>
      </Show>
      <Problem>{action.error() ?? whole.error()}</Problem>
      <Show when={review()}>
        {(review) => (
          <>
            <div class="line wrap">
              <button
                type="button"
                class="line tally"
                aria-expanded={isOpen()}
                onClick={() => setWantsOpen(!isOpen())}
              >
                <ChevronRight size={14} />
                {tallyFindings(review())}
              </button>
              <span class="grow" />
              <Show when={canSend()}>
                <button
                  type="button"
                  class="button small"
                  aria-busy={action.isBusy()}
                  onClick={() => action.run(send)}
                >
                  Send findings to the agent
                </button>
              </Show>
            </div>
            <Show when={sentTo()}>
              <output class="dim">Sent to "{sentTo()}".</output>
            </Show>
            <Show when={isOpen()}>
              <ReviewReport
                isInCard
                run={props.run.id}
                review={review()}
                hrefAt={(at) => diffHref(project, { work: props.on.work, baseBranch: props.on.base }, at)}
              />
            </Show>
          </>
        )}
      </Show>
    </section>
  );
}

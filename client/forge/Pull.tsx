import "./forge.css";
import RefreshCw from "lucide-solid/icons/refresh-cw";
import { createEffect, createMemo, createSignal, For, Index, Show, untrack } from "solid-js";
import { answerOf } from "../../shared/answer.ts";
import { FORGE_NAMES } from "../../shared/forge.ts";
import {
  type CiJob,
  ciState,
  DRIFT_WORDS,
  describeReviews,
  HOLD_WORDS,
  type JobState,
  type Pull as PullRequest,
  pullName,
  pullNoun,
} from "../../shared/pull.ts";
import { capitalized, shortSha, timeOf } from "../../shared/text.ts";
import type { OnWork } from "../../shared/work.ts";
import { createFetched } from "../api/fetched.ts";
import { routes, useProject } from "../api/project.ts";
import type { Subject } from "../review/subject.ts";
import { type Place, PlaceLink } from "../runs/ReviewFinding.tsx";
import { diffHref } from "../runs/RunReview.tsx";
import { createAction, Problem } from "../ui/action.tsx";
import { openDialog } from "../ui/dialogs.tsx";
import { IconButton } from "../ui/IconButton.tsx";
import { type Look, Mark, State, type Tone } from "../ui/State.tsx";
import { repeatWhileVisible } from "../ui/visible.ts";
import { MergePullDialog, OpenPullDialog } from "./pull-dialogs.tsx";

// The first reads only what Muster knows. The second asks the forge.
const READ_MS = 3000;
const ASK_FORGE_MS = 60_000;

const JOB_TONES: Record<JobState, Tone> = {
  failed: "error",
  running: "working",
  passed: "ok",
  skipped: "ended",
};

function lookOf({ state, isDraft, hasConflicts }: PullRequest): Look {
  if (state !== "open")
    return state === "merged" ? { tone: "ok", word: "Merged" } : { tone: "ended", word: "Closed" };
  return hasConflicts
    ? { tone: "error", word: "Conflicts" }
    : { tone: "waiting", word: isDraft ? "Draft" : "Open" };
}

/** Only the jobs that failed or still run are named. */
function Ci(props: { jobs: CiJob[] }) {
  const having = (state: JobState) => props.jobs.filter((job) => job.state === state);
  const summary = () =>
    (["failed", "running", "passed", "skipped"] as const).flatMap((state) =>
      having(state).length > 0 ? `${having(state).length} ${state}` : [],
    );
  return (
    <div>
      <p>
        <span class="dim">CI:</span> {summary().join(", ") || "nothing has run"}
      </p>
      <ul class="jobs">
        <Index each={[...having("failed"), ...having("running")]}>
          {(job) => (
            <li class="line">
              <Mark tone={JOB_TONES[job().state]} />
              <a class="grow clip" href={job().url} target="_blank" rel="noreferrer">
                {job().name}
              </a>
              <span class="dim">{job().state}</span>
            </li>
          )}
        </Index>
      </ul>
    </div>
  );
}

const Details = (props: { pull: PullRequest }) => (
  <>
    <a class="link" href={props.pull.url} target="_blank" rel="noreferrer">
      {pullName(props.pull)} {props.pull.title}
    </a>
    <Show when={props.pull.landed}>
      {(commit) => (
        <p class="dim">
          In {props.pull.baseBranch} as <code>{shortSha(commit())}</code>.
        </p>
      )}
    </Show>
    <Show when={props.pull.state === "open"}>
      <Show when={props.pull.jobs}>{(jobs) => <Ci jobs={jobs()} />}</Show>
      <Show when={props.pull.reviews}>
        {(reviews) => (
          <p>
            <span class="dim">Reviews:</span> {describeReviews(reviews())}
          </p>
        )}
      </Show>
      <Show when={props.pull.hold}>
        {(hold) => (
          <p>
            <span class="dim">Cannot merge yet:</span> {HOLD_WORDS[hold()]}.
          </p>
        )}
      </Show>
      <Show when={props.pull.sentAt}>
        {(at) => (
          <p class="dim" role="status">
            Sent to the agent {timeOf(at())}.
          </p>
        )}
      </Show>
    </Show>
  </>
);

/** Others wrote these, so they are shown as plain text. */
function Comments(props: { on: OnWork; cause: unknown }) {
  const project = useProject();
  const threads = createFetched(
    createMemo(() => props.cause),
    () => answerOf(routes.forge.comments.$get({ param: project.param, query: props.on })),
  );
  const hrefAt = (at: Place) => diffHref(project, { work: props.on.work, baseBranch: props.on.base }, at);
  return (
    <>
      <ul class="stack threads" aria-label="Unresolved comments">
        <Index each={threads.value()}>
          {(thread) => {
            const at = () => ({ file: thread().file ?? "", line: thread().line ?? 1 });
            return (
              <li>
                <Show when={at().file}>
                  <PlaceLink at={at()} href={hrefAt(at())} />
                </Show>
                <Index each={thread().comments}>
                  {(comment) => (
                    <p>
                      <b>{comment().author}</b> {comment().text}
                    </p>
                  )}
                </Index>
              </li>
            );
          }}
        </Index>
      </ul>
      <Problem>{threads.error()}</Problem>
    </>
  );
}

export function Pull(props: Subject) {
  const { param, href } = useProject();
  const { forge } = routes;
  const action = createAction();
  const view = createFetched(
    createMemo(() => JSON.stringify([props.on, props.code.head])),
    () => answerOf(forge.pull.$get({ param, query: props.on })),
  );
  const pull = () => view.value()?.pull ?? undefined;
  const open = () => (pull()?.state === "open" ? pull() : undefined);
  const drift = () => view.value()?.drift ?? "same";
  const noun = () => pullNoun(view.value()?.forge?.kind ?? "github");
  const hasBranch = () => props.work.branch !== undefined && props.work.branch !== props.work.baseBranch;
  const isOnForge = () => hasBranch() && Boolean(view.value()?.forge) && !view.value()?.why;

  function reread() {
    props.refresh();
    void view.refresh();
  }
  // A reply changes a thread, and not the number of threads.
  const [timesAsked, setTimesAsked] = createSignal(0);
  const askForge = () =>
    answerOf(forge.refresh.$post({ param, json: props.on }))
      .then(() => setTimesAsked((times) => times + 1))
      .finally(reread);

  const followed = createMemo(() => isOnForge() && props.work.key);
  createEffect(() => {
    if (!followed()) return;
    // A failure shows as the pull request's problem, and at the next action.
    const askQuietly = () => askForge().catch(() => {});
    void untrack(askQuietly);

    repeatWhileVisible(ASK_FORGE_MS, () => open() && askQuietly());
    repeatWhileVisible(READ_MS, view.refresh);
  });

  const post = (path: "send" | "fetch" | "ready") =>
    answerOf<unknown>(forge[path].$post({ param, json: props.on })).finally(reread);

  async function push() {
    const { on } = props;
    const plan = await answerOf(forge.open.$get({ param, query: on })).finally(reread);
    openDialog((close) => <OpenPullDialog on={on} plan={plan} onDone={reread} onClose={close} />);
  }

  async function merge() {
    const { on } = props;
    const plan = await answerOf(forge.merge.$get({ param, query: on })).finally(reread);
    openDialog((close) => <MergePullDialog on={on} {...plan} onDone={reread} onClose={close} />);
  }

  const mayOpen = () => !open() && (!pull() || drift() === "ahead" || drift() === "diverged");
  const hasFeedback = () => ciState(open()?.jobs ?? []) === "failed" || Boolean(open()?.reviews?.openThreads);
  const buttons = [
    { label: () => `Open ${noun()}…`, when: mayOpen, act: push },
    { label: () => "Bring them in", when: () => open() && drift() === "behind", act: () => post("fetch") },
    { label: () => "Send to the agent", when: hasFeedback, act: () => post("send") },
    {
      label: () => (drift() === "same" ? "Update its text…" : "Push…"),
      when: () => open() && drift() !== "behind",
      act: push,
    },
    { label: () => "Mark as ready", when: () => open()?.isDraft, act: () => post("ready") },
    {
      label: () => `Merge on ${FORGE_NAMES[open()?.kind ?? "github"]}…`,
      when: () => open()?.isDraft === false && !open()?.hasConflicts,
      act: merge,
    },
  ];

  return (
    <Show when={hasBranch() && (view.value() || view.error())}>
      <section class="pull stack" aria-label="Pull request">
        <header class="line">
          <h2 class="grow">{capitalized(noun())}</h2>
          <Show when={pull()}>{(shown) => <State look={lookOf(shown())} />}</Show>
          <Show when={isOnForge() && pull()}>
            <IconButton label="Ask the forge now" onClick={() => action.run(askForge)}>
              <RefreshCw />
            </IconButton>
          </Show>
        </header>
        <Show when={view.value()?.why}>
          <p class="dim">
            {view.value()?.why}{" "}
            <a class="link" href={href("settings")}>
              Settings
            </a>
          </p>
        </Show>
        <Show when={pull()}>{(shown) => <Details pull={shown()} />}</Show>
        <Show when={open()?.reviews?.openThreads}>
          {(count) => <Comments on={props.on} cause={`${count()} ${timesAsked()}`} />}
        </Show>
        <Show when={open() && DRIFT_WORDS[drift()]}>{(words) => <p>{words()}</p>}</Show>
        <Show when={isOnForge()}>
          <div class="line buttons">
            <For each={buttons}>
              {({ label, when, act }) => (
                <Show when={when()}>
                  <button
                    type="button"
                    class="button"
                    aria-busy={action.isBusy()}
                    onClick={() => action.run(act)}
                  >
                    {label()}
                  </button>
                </Show>
              )}
            </For>
          </div>
        </Show>
        <Problem>{action.error() ?? view.error() ?? pull()?.problem ?? undefined}</Problem>
      </section>
    </Show>
  );
}

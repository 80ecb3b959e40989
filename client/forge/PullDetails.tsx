import { createMemo, Index, Show } from "solid-js";
import { answerOf } from "../../shared/answer.ts";
import {
  type CiJob,
  describeReviews,
  HOLD_WORDS,
  type JobState,
  type Pull as PullRequest,
  pullName,
} from "../../shared/pull.ts";
import { shortSha, timeOf } from "../../shared/text.ts";
import type { OnWork } from "../../shared/work.ts";
import { createFetched } from "../api/fetched.ts";
import { routes, useProject } from "../api/project.ts";
import { type Place, PlaceLink } from "../runs/ReviewFinding.tsx";
import { diffHref } from "../runs/RunReview.tsx";
import { Problem } from "../ui/action.tsx";
import { Mark, type Tone } from "../ui/State.tsx";

const JOB_TONES: Record<JobState, Tone> = {
  failed: "error",
  running: "working",
  passed: "ok",
  skipped: "ended",
};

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

export const Details = (props: { pull: PullRequest }) => (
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
export function Comments(props: { on: OnWork; cause: unknown }) {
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

import { A, useNavigate } from "@solidjs/router";
import { Show } from "solid-js";
import type { Gathered, Review } from "../../shared/agent-review.ts";
import { isActive, type Run } from "../../shared/run.ts";
import { type Project, useProject } from "../api/project.ts";
import { reviewPath } from "../review/subject.ts";
import { createAction, Problem } from "../ui/action.tsx";
import { State } from "../ui/State.tsx";
import { DEEP_REVIEW, startReview } from "./controls.ts";
import type { Place } from "./ReviewFinding.tsx";
import { ReviewReport, verdictLook } from "./ReviewReport.tsx";

export const diffHref = (
  project: Project,
  { work, baseBranch }: Pick<Gathered, "work"> & { baseBranch?: string },
  at?: Place,
) => project.href(`${reviewPath(work, at)}${baseBranch ? `&base=${encodeURIComponent(baseBranch)}` : ""}`);

/** A review on the Runs screen. */
export function RunReview(props: { run: Run; review: Review }) {
  const project = useProject();
  const navigate = useNavigate();
  const action = createAction();
  const hrefAt = (at?: Place) => diffHref(project, props.review.gathered, at);

  async function goDeeper() {
    const { work, baseBranch } = props.review.gathered;
    navigate(project.href(`runs/${(await startReview(project, DEEP_REVIEW, work, baseBranch)).id}`));
  }

  return (
    <section class="stack run-review" aria-label="Findings">
      <div class="line wrap">
        <h2>Findings</h2>
        <Show when={verdictLook(props.review)}>{(look) => <State look={look()} />}</Show>
        <Show when={props.review.isReplaced}>
          <span class="tag">Earlier round</span>
        </Show>
        <span class="grow" />
        <Show when={props.review.reviewers.length === 1 && !isActive(props.run)}>
          <button
            type="button"
            class="button small"
            aria-busy={action.isBusy()}
            onClick={() => action.run(goDeeper)}
          >
            {DEEP_REVIEW}
          </button>
        </Show>
        <A class="button small" href={hrefAt()}>
          Open the diff
        </A>
      </div>
      <Problem>{action.error()}</Problem>
      <ReviewReport run={props.run.id} review={props.review} hrefAt={hrefAt} />
    </section>
  );
}

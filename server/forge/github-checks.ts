import type { RestEndpointMethodTypes as Rest } from "@octokit/rest";
import type { CiJob, JobState } from "../../shared/pull.ts";

type WholeCheck = Rest["checks"]["listForRef"]["response"]["data"]["check_runs"][number];
type WholeRun = Rest["actions"]["listWorkflowRunsForRepo"]["response"]["data"]["workflow_runs"][number];

export type Check = Pick<WholeCheck, "name" | "conclusion" | "check_suite">;

/** One run of a workflow. Its jobs are the checks of its suite. */
export type WorkflowRun = Pick<
  WholeRun,
  "id" | "name" | "workflow_id" | "event" | "head_branch" | "conclusion" | "check_suite_id" | "html_url"
>;

export function stateOf(outcome: string | null): JobState {
  if (outcome === null || outcome === "pending") return "running";
  if (outcome === "success") return "passed";
  return outcome === "neutral" || outcome === "skipped" ? "skipped" : "failed";
}

const isOf = (run: WorkflowRun, check: Check) => check.check_suite?.id === run.check_suite_id;

const repeatsOf = ({ id, workflow_id, event, head_branch }: WorkflowRun, runs: WorkflowRun[]) =>
  runs.filter(
    (run) =>
      run.id > id &&
      run.workflow_id === workflow_id &&
      run.event === event &&
      run.head_branch === head_branch,
  );

/** A commit keeps the checks of every run, also once an edit or a reopening has run the workflow again. */
export function isSuperseded(check: Check, checks: Check[], runs: WorkflowRun[]) {
  const own = runs.find((run) => isOf(run, check));
  return (own ? repeatsOf(own, runs) : []).some((repeat) =>
    checks.some(
      (later) =>
        isOf(repeat, later) &&
        later.conclusion !== "skipped" &&
        (later.name === check.name || check.conclusion === "cancelled"),
    ),
  );
}

/** Runs that no check speaks for: one that is queued, between two jobs or awaits approval, and one that cannot start. */
export const unseenRuns = (checks: Check[], runs: WorkflowRun[]) =>
  runs.flatMap((run): CiJob[] => {
    const { name, conclusion, html_url: url } = run;
    const states = checks.filter((check) => isOf(run, check)).map((check) => stateOf(check.conclusion));
    const state = conclusion === "action_required" ? "running" : stateOf(conclusion);
    const isUnseen =
      state === "running"
        ? !states.includes(state)
        : state === "failed" && conclusion !== "cancelled" && states.length === 0;
    const isOver = conclusion !== null && repeatsOf(run, runs).length > 0;
    return isUnseen && !isOver ? [{ name: name ?? "workflow", state, url }] : [];
  });

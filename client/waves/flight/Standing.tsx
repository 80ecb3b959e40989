import { Match, Show, Switch } from "solid-js";
import { pullName } from "../../../shared/pull.ts";
import { NEXT_DECISION, type Wave, type WaveRow } from "../../../shared/wave/wave.ts";
import { useProject } from "../../api/project.ts";
import { pressedBy } from "../../commands/keymap.ts";
import { openNeed } from "../../runs/open-need.tsx";
import { createAction, Problem } from "../../ui/action.tsx";
import { tilePath } from "../../wall/tile-path.ts";
import { askToMerge } from "./ask-to-merge.ts";
import { diffPath } from "./fields.tsx";
import { steeringOf } from "./steering.ts";

/** Enter on a row takes its first way. */
const way = (isFirst: boolean) => ({
  class: isFirst ? "button small primary" : "button small",
  ...pressedBy(isFirst && "page.open"),
});

/** The ways into a run that waits for a person. */
function RunWays(props: { row: WaveRow; run: string }) {
  const project = useProject();
  const asking = () => project.runs.get(props.run)?.active.find(({ need }) => need);
  const isAtTerminal = () =>
    Boolean(asking()?.agent) &&
    (props.row.cause === "quiet" || ["terminal", "stalled"].includes(asking()?.need ?? ""));
  const isDesignProblem = () => props.row.cause === "design-problem";
  return (
    <>
      <Show when={isAtTerminal()}>
        <a {...way(true)} href={project.href(tilePath(asking()?.agent))}>
          Go to its terminal
        </a>
      </Show>
      <Show when={asking()}>
        {(attempt) => (
          <button type="button" {...way(!isAtTerminal())} onClick={() => openNeed(props.run, attempt().id)}>
            {isAtTerminal() ? "Rule…" : isDesignProblem() ? "Decide…" : "Answer…"}
          </button>
        )}
      </Show>
      <Show when={!asking() || isDesignProblem()}>
        <a {...way(!asking())} href={project.href(`runs/${props.run}`)}>
          Open its run
        </a>
      </Show>
    </>
  );
}

/** What a person has to decide about a row that stands still, with the ways to do so. */
export function Standing(props: { wave: Wave; row: WaveRow }) {
  const project = useProject();
  const steering = steeringOf(project, props.wave.id);
  const action = createAction();
  const mustRead = () => props.row.state === "ready" && !props.row.isDiffOpened;
  // The review screen shows what the forge holds, and sends it to the agent. A retry only asks again.
  const isHeldByForge = () =>
    props.row.state === "blocked" && props.row.cause === "forge" && Boolean(props.row.branch);

  return (
    <>
      <div class="line wrap row-decision">
        <Show when={props.row.cause}>{(cause) => <p>{NEXT_DECISION[cause()]}</p>}</Show>
        <Switch>
          <Match when={props.row.cause === "forge" && props.row.state === "waiting" && props.row.pr}>
            {(pull) => (
              <a {...way(true)} href={pull().url} target="_blank" rel="noreferrer">
                Open {pullName(pull())}
              </a>
            )}
          </Match>
          <Match when={props.row.cause === "dependency"}>
            <a {...way(true)} href={project.href(`board/${props.row.ticket}`)}>
              Open its ticket
            </a>
          </Match>
          <Match when={props.row.state === "waiting" && props.row.run}>
            {(run) => <RunWays row={props.row} run={run()} />}
          </Match>
          <Match when={props.row.state === "blocked"}>
            <button
              type="button"
              {...way(!isHeldByForge())}
              aria-busy={action.isBusy()}
              onClick={() => action.run(() => steering.retry(props.row.id))}
            >
              Retry
            </button>
            <a
              {...way(false)}
              href={project.href(`waves/${props.wave.id}?plan&${new URLSearchParams({ row: props.row.id })}`)}
            >
              Change the row
            </a>
          </Match>
        </Switch>
        <Show when={props.row.branch}>
          {(branch) => (
            <a {...way(mustRead() || isHeldByForge())} href={project.href(diffPath(branch()))}>
              {isHeldByForge() || props.row.cause === "rejected" ? "Open the review screen" : "Read the diff"}
            </a>
          )}
        </Show>
        <Show when={props.row.state === "ready"}>
          <button
            type="button"
            {...way(!mustRead())}
            {...pressedBy("wave.merge", !mustRead() && "page.open")}
            onClick={() => askToMerge(project, props.wave, props.row)}
          >
            Merge…
          </button>
        </Show>
      </div>
      <Problem>{action.error()}</Problem>
    </>
  );
}

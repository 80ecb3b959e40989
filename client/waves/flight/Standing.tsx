import { Match, Show, Switch } from "solid-js";
import { pullName } from "../../../shared/pull.ts";
import { NEXT_DECISION, type Wave, type WaveRow } from "../../../shared/wave.ts";
import { useProject } from "../../api/project.ts";
import { openNeed } from "../../runs/open-need.tsx";
import { createAction, Problem } from "../../ui/action.tsx";
import { confirmThen } from "../../ui/dialogs.tsx";
import { diffPath } from "./fields.tsx";
import { steeringOf } from "./steering.ts";

/** What a person has to decide about a row that stands still, with the ways to do so. */
export function Standing(props: { wave: Wave; row: WaveRow }) {
  const project = useProject();
  const steering = steeringOf(project, props.wave.id);
  const action = createAction();
  const asking = () => project.runs.get(props.row.run)?.active.find(({ need }) => need);
  const isAtTerminal = () => ["terminal", "stalled"].includes(asking()?.need ?? "");
  const mustRead = () => props.row.state === "ready" && !props.row.isDiffOpened;

  function merge() {
    const { id, title, cause, isDiffOpened } = props.row;
    const does = cause === "uncommitted" ? "commits these exact files, measures them" : "measures it";
    const text = `Pilot ${does} on the present ${props.wave.base}, and merges "${title}" if it passes.`;
    confirmThen(
      {
        title: `Merge ${id} into ${props.wave.base}?`,
        text: isDiffOpened ? text : `${text} Nobody has opened its diff.`,
        submit: "Merge",
      },
      () => steering.merge(id),
    );
  }

  return (
    <>
      <div class="line wrap decision">
        <Show when={props.row.cause}>{(cause) => <p>{NEXT_DECISION[cause()]}</p>}</Show>
        <Switch>
          <Match when={props.row.cause === "forge" && props.row.state === "waiting" && props.row.pr}>
            {(pull) => (
              <a
                class="button small primary"
                aria-keyshortcuts="Enter"
                href={pull().url}
                target="_blank"
                rel="noreferrer"
              >
                Open {pullName(pull())}
              </a>
            )}
          </Match>
          <Match when={props.row.cause === "dependency"}>
            <a
              class="button small primary"
              aria-keyshortcuts="Enter"
              href={project.href(`board/${props.row.ticket}`)}
            >
              Open its ticket
            </a>
          </Match>
          <Match when={props.row.state === "waiting" && props.row.run}>
            {(run) => (
              <Show
                when={!isAtTerminal() && asking()}
                fallback={
                  <a
                    class="button small primary"
                    aria-keyshortcuts="Enter"
                    href={project.href(isAtTerminal() ? `wall?agent=${asking()?.agent}` : `runs/${run()}`)}
                  >
                    {isAtTerminal() ? "Go to its terminal" : "Open its run"}
                  </a>
                }
              >
                {(attempt) => (
                  <button
                    type="button"
                    class="button small primary"
                    aria-keyshortcuts="Enter"
                    onClick={() => openNeed(run(), attempt().id)}
                  >
                    Answer…
                  </button>
                )}
              </Show>
            )}
          </Match>
          <Match when={props.row.state === "blocked"}>
            <button
              type="button"
              class="button small primary"
              aria-keyshortcuts="Enter"
              aria-busy={action.isBusy()}
              onClick={() => action.run(() => steering.retry(props.row.id))}
            >
              Retry
            </button>
            <a
              class="button small"
              href={project.href(`waves/${props.wave.id}?plan&${new URLSearchParams({ row: props.row.id })}`)}
            >
              Change the row
            </a>
          </Match>
        </Switch>
        <Show when={props.row.branch}>
          {(branch) => (
            <a
              class="button small"
              classList={{ primary: mustRead() }}
              aria-keyshortcuts={mustRead() ? "Enter" : undefined}
              href={project.href(diffPath(branch()))}
            >
              Read the diff
            </a>
          )}
        </Show>
        <Show when={props.row.state === "ready"}>
          <button
            type="button"
            class="button small"
            classList={{ primary: !mustRead() }}
            aria-keyshortcuts={mustRead() ? "M" : "M Enter"}
            onClick={merge}
          >
            Merge…
          </button>
        </Show>
      </div>
      <Problem>{action.error()}</Problem>
    </>
  );
}

import { A } from "@solidjs/router";
import { createMemo, For, type JSX, Match, Switch, untrack } from "solid-js";
import { singleSteps } from "../../shared/run.ts";
import type { Work } from "../../shared/work.ts";
import { type Project, useProject } from "../api/project.ts";
import { NeedDialog } from "../runs/NeedDialog.tsx";
import { attemptIn, createRun } from "../runs/run.ts";
import { openDialog } from "../ui/dialogs.tsx";

/** What the runs in this work's tree ask of a person before they go on, one request for each run. */
const requestsIn = ({ runs }: Project, { worktree, isCheckout }: Work) =>
  runs
    .all()
    .filter((run) => (run.worktree ? run.worktree === worktree : isCheckout))
    .flatMap((run) => {
      const asked = run.active.find(({ need }) => need === "approval" || need === "command");
      return asked ? { run, attempt: asked.id, need: asked.need } : [];
    });

export function WaitingRuns(props: { work: Work }) {
  const project = useProject();
  return (
    <For each={requestsIn(project, props.work)}>
      {({ run, attempt, need }) => (
        <section class="notice stack" aria-label="Waiting run">
          <p>
            <b>{run.name}</b> waits at "{singleSteps(run.steps).find((step) => step.need === need)?.name}" for
            you to {need === "approval" ? "approve or reject this work" : "allow a command"}.
          </p>
          <div class="line wrap">
            <button
              type="button"
              class="button small primary"
              onClick={() =>
                openDialog((close) => <NeedDialog run={run.id} attempt={attempt} isAtDiff onClose={close} />)
              }
            >
              Decide…
            </button>
            <A class="button small" href={project.href(`runs/${run.id}`)}>
              Open the run
            </A>
          </div>
        </section>
      )}
    </For>
  );
}

/** Opens a dialog for a person's verdict. If a run waits for that verdict to land the work, its request opens instead. */
export const openVerdict = (work: Work, own: (close: () => void) => JSX.Element) =>
  openDialog((close) => {
    const project = useProject();
    const asked = untrack(() => requestsIn(project, work)).find(({ need }) => need === "approval");
    if (!asked) return own(close);
    const whole = createRun(asked.run.id);
    const isOffered = createMemo(() => {
      const run = whole.value();
      return run && attemptIn(run, asked.attempt)?.offer?.work === work.key;
    });
    return (
      <Switch>
        <Match when={isOffered()}>
          <NeedDialog run={asked.run.id} attempt={asked.attempt} isAtDiff onClose={close} />
        </Match>
        <Match when={whole.value() || whole.error()}>{untrack(() => own(close))}</Match>
      </Switch>
    );
  });

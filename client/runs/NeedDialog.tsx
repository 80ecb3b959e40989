import "./attempt.css";
import { useLocation } from "@solidjs/router";
import { createEffect, on, Show } from "solid-js";
import { isActive } from "../../shared/run.ts";
import { useProject } from "../api/project.ts";
import { Grilling, hasMoreToShow, isGrilling } from "../grill/Grilling.tsx";
import { Dialog } from "../ui/Dialog.tsx";
import { Loaded } from "../ui/Loaded.tsx";
import { createRowPlace, RowLink } from "../waves/flight/WaveLink.tsx";
import { Need } from "./Need.tsx";
import { needOf } from "./need-of.ts";
import { attemptIn, createRun } from "./run.ts";

/** Replies to one attempt from wherever the user is, and closes once that attempt asks nothing more. Grilling stays to its end. */
export function NeedDialog(props: { run: string; attempt: string; isAtDiff?: boolean; onClose(): void }) {
  const project = useProject();
  const location = useLocation();
  const fetched = createRun(props.run);
  const attempt = () => {
    const run = fetched.value();
    return run && attemptIn(run, props.attempt);
  };
  const summary = () => project.runs.get(props.run);
  const place = createRowPlace(() => ({ ticket: summary()?.ticket, run: props.run }));
  const title = () => [place()?.row, summary()?.name ?? "Run"].filter(Boolean).join(" · ");
  createEffect(() => {
    const known = attempt();
    const run = fetched.value();
    if (!known || !run) return;
    if (isGrilling(known) ? !hasMoreToShow(run) : !(isActive(known) && needOf(known))) props.onClose();
  });
  createEffect(on(() => location.pathname + location.search, props.onClose, { defer: true }));

  return (
    <Dialog title={title()} class="need-dialog" onClose={props.onClose}>
      <Loaded from={fetched}>
        {(run) => (
          <Show when={attempt()}>
            {(attempt) => (
              <Show when={!isGrilling(attempt())} fallback={<Grilling run={run()} />}>
                <Need run={run()} attempt={attempt()} isAtDiff={props.isAtDiff} takesFocus />
              </Show>
            )}
          </Show>
        )}
      </Loaded>
      <Show when={place()} keyed>
        {(found) => (
          <p class="line">
            <span class="grow">
              <RowLink {...found} />
            </span>
            <a class="link" href={project.href(`runs/${props.run}`)}>
              Open the run
            </a>
          </p>
        )}
      </Show>
    </Dialog>
  );
}

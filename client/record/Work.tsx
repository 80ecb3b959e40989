import { tilePath } from "../wall/tile-path.ts";
import "../worktrees/worktrees.css";
import { createMemo, For, Show } from "solid-js";
import { describeUsage } from "../../shared/usage.ts";
import { useProject } from "../api/project.ts";
import { reviewPath } from "../review/subject.ts";
import { Age } from "../ui/Age.tsx";
import { agentLook, runLook, State } from "../ui/State.tsx";
import { showError } from "../ui/toasts.tsx";
import { WaveLink } from "../waves/flight/WaveLink.tsx";
import { branchOfTicket, usePlaceEntries, workOfTicket } from "../worktrees/places.ts";
import { Section } from "./fields.tsx";

/** Its wave, and the runs and lone agents that have worked on a ticket, latest first. */
export function Work(props: { ticket: string }) {
  const project = useProject();
  const placeEntries = usePlaceEntries();
  const work = createMemo(() =>
    [...project.runsOn(props.ticket), ...project.agentsOn(props.ticket).filter(({ run }) => !run)]
      .sort((a, b) => b.startedAt - a.startedAt)
      .flatMap(({ id }) => project.worker(id) ?? []),
  );
  return (
    <>
      <WaveLink ticket={props.ticket}>{(link) => <Section name="Wave">{link}</Section>}</WaveLink>
      <Show when={work().length > 0}>
        <Section name="Runs and agents">
          <Show when={branchOfTicket(project, props.ticket)}>
            {(branch) => (
              <p class="dim clip" title={branch()}>
                On the branch <code>{branch()}</code>
              </p>
            )}
          </Show>
          <Show when={workOfTicket(project, props.ticket)}>
            {(name) => (
              <div class="line work-ways">
                <a class="button small" href={project.href(reviewPath(name()))}>
                  Review
                </a>
                <For each={placeEntries({ work: name() })}>
                  {({ label, act }) => (
                    <button type="button" class="button small" onClick={() => act().catch(showError)}>
                      {label}
                    </button>
                  )}
                </For>
              </div>
            )}
          </Show>
          <ul class="links">
            <For each={work()}>
              {(one) => (
                <li class="line" title={one.reason}>
                  <a
                    class="grow clip"
                    href={project.href("steps" in one ? `runs/${one.id}` : tilePath(one.id))}
                  >
                    {"steps" in one ? one.name : (project.provider(one.provider)?.name ?? one.provider)}{" "}
                    <span class="dim">{"usage" in one && one.usage && describeUsage(one.usage)}</span>
                  </a>
                  <State look={"steps" in one ? runLook(one) : agentLook(one)} />
                  <Age at={one.startedAt} />
                </li>
              )}
            </For>
          </ul>
        </Section>
      </Show>
    </>
  );
}

import { A } from "@solidjs/router";
import GitBranch from "lucide-solid/icons/git-branch";
import { Show } from "solid-js";
import type { Agent } from "../../shared/agent.ts";
import { shortId } from "../../shared/text.ts";
import { STATUS_LABELS } from "../../shared/ticket.ts";
import { describeUsage } from "../../shared/usage.ts";
import { useProject } from "../api/project.ts";
import { describeChoices } from "../launch/ChoiceFields.tsx";
import { TreeNotes } from "../launch/TreeNotes.tsx";
import { reviewPath } from "../review/subject.ts";
import { State } from "../ui/State.tsx";
import { TileControls, TileSteps } from "./TileRun.tsx";
import { useWall } from "./wall.ts";

export function TileFooter(props: { agent: Agent }) {
  const project = useProject();
  const { notes } = useWall();
  const run = () => project.runs.get(props.agent.run);
  return (
    <footer class="tile-footer line">
      <Show when={run()}>{(run) => <TileSteps run={run()} agent={props.agent} />}</Show>
      <Show when={notes.linkOf(props.agent)}>
        {(link) => (
          <a class="way" href={link()} target="_blank" rel="noreferrer">
            {link()}
          </a>
        )}
      </Show>
      <span class="grow clip">{describeChoices(project, props.agent)}</span>
      <TreeNotes agent={props.agent} />
      <Show when={props.agent.branch}>
        {(branch) => (
          <A
            class="branch-link line"
            href={project.href(reviewPath(props.agent.id))}
            title={`Review ${branch()}`}
          >
            <GitBranch />
            <span class="clip">{branch()}</span>
          </A>
        )}
      </Show>
      <Show when={project.tickets.get(props.agent.ticket)}>
        {(ticket) => (
          <A class="ticket-link" href={project.href(`board/${ticket().id}`)} title={ticket().title}>
            Ticket {shortId(ticket().id)} · {STATUS_LABELS[ticket().status]}
          </A>
        )}
      </Show>
      <Show
        when={props.agent.alive && props.agent.warning}
        fallback={<span class="spent">{props.agent.usage && describeUsage(props.agent.usage)}</span>}
      >
        {(warning) => <State look={{ tone: "input", word: warning() }} />}
      </Show>
      <Show when={run()}>{(run) => <TileControls run={run()} agent={props.agent} />}</Show>
    </footer>
  );
}

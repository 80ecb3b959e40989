import { For, Show } from "solid-js";
import { isIssueAddress, issueName } from "../../shared/forge.ts";
import { PRIORITY_LABELS, STATUS_LABELS, type TicketCard } from "../../shared/ticket.ts";
import { useProject } from "../api/project.ts";
import { PullLink } from "../forge/PullLink.tsx";
import { showError } from "../ui/toasts.tsx";
import { Named, OneOf, Property, Row, type Subject } from "./fields.tsx";
import { PriorityIcon, StatusIcon } from "./icons.tsx";
import { ticketPickers } from "./pickers.tsx";

export function TicketProperties(props: { of: Subject; ticket: TicketCard }) {
  const project = useProject();
  const pick = (field: keyof ReturnType<typeof ticketPickers>) => (anchor: Element) =>
    ticketPickers(project, [props.of.id], anchor)[field]();

  function saveDate({ value, validity }: HTMLInputElement) {
    const dueDate = value || null;
    if (validity.valid && dueDate !== props.ticket.dueDate) props.of.save({ dueDate }).catch(showError);
  }

  return (
    <div class="properties">
      <Property name="Status" onPick={pick("status")}>
        <StatusIcon status={props.ticket.status} /> {STATUS_LABELS[props.ticket.status]}
      </Property>
      <Property name="Priority" onPick={pick("priority")}>
        <PriorityIcon priority={props.ticket.priority} /> {PRIORITY_LABELS[props.ticket.priority]}
      </Property>
      <Property name="Epic" onPick={pick("epic")}>
        <Named>{project.epics.get(props.ticket.epic)?.title}</Named>
      </Property>
      <Property name="Goal" onPick={pick("goal")}>
        <Named>{project.goals.get(props.ticket.goal)?.title}</Named>
      </Property>
      <Property name="Labels" onPick={pick("labels")}>
        <span class="tags">
          <For each={props.ticket.labels} fallback={<span class="dim">None</span>}>
            {(label) => <span class="tag clip">{label}</span>}
          </For>
        </span>
      </Property>
      <Property name="Assignee" onPick={pick("assignee")}>
        <Named>{props.ticket.assignee}</Named>
      </Property>
      <Row name="Due">
        <input
          type="date"
          aria-label="Due date"
          classList={{ dim: !props.ticket.dueDate }}
          // The browser gives each digit of a year that is being typed as a change.
          min="1970-01-01"
          max="9999-12-31"
          value={props.ticket.dueDate ?? ""}
          onChange={(event) => saveDate(event.currentTarget)}
        />
      </Row>
      <Show when={isIssueAddress(props.ticket.issue ?? "") && props.ticket.issue}>
        {(issue) => (
          <Row name="Issue">
            <a class="link clip" href={issue()} title={issue()} target="_blank" rel="noreferrer">
              {issueName(issue())}
            </a>
          </Row>
        )}
      </Show>
      <Show when={project.pullOf(props.of.id)}>
        {(pull) => (
          <Row name={pull().kind === "gitlab" ? "Merge request" : "Pull request"}>
            <PullLink pull={pull()} />
          </Row>
        )}
      </Show>
      <OneOf
        of={props.of}
        name="May start"
        field="supervised"
        value={props.ticket.supervised}
        options={[
          [false, "Anyone"],
          [true, "A person only"],
        ]}
      />
    </div>
  );
}

import { toggled } from "../../shared/collections.ts";
import { shortId } from "../../shared/text.ts";
import {
  PRIORITY_LABELS,
  Priority,
  STATUS_LABELS,
  type TicketCard,
  TicketStatus,
} from "../../shared/ticket.ts";
import type { Project } from "../api/project.ts";
import { type Choice, openPicker } from "../ui/Picker.tsx";
import { changeTickets, createItem } from "./changes.ts";
import { PriorityIcon, StatusIcon } from "./icons.tsx";
import { rowsOf } from "./kinds.ts";

export const labelsIn = (tickets: TicketCard[]) =>
  [...new Set(tickets.flatMap(({ labels }) => labels))].sort();
export const assigneesIn = (tickets: TicketCard[]) =>
  [...new Set(tickets.flatMap(({ assignee }) => assignee ?? []))].sort();

export const ticketChoice = (ticket: TicketCard, act: () => unknown): Choice => ({
  label: ticket.title,
  hint: shortId(ticket.id),
  icon: () => <StatusIcon status={ticket.status} />,
  act,
});

/** The pickers that set a field of one ticket or many. */
export function ticketPickers(project: Project, ids: string[], anchor?: Element | null) {
  const tickets = ids.flatMap((id) => project.tickets.get(id) ?? []);
  const allHave = (field: keyof TicketCard, value: unknown) =>
    tickets.every((ticket) => ticket[field] === value);
  const set = (field: keyof TicketCard, value: unknown) => changeTickets(project, ids, { [field]: value });
  const choice = (field: keyof TicketCard, value: unknown, label: string): Choice => ({
    label,
    isChosen: allHave(field, value),
    act: () => set(field, value),
  });

  function labelChoice(label: string): Choice {
    const isChosen = tickets.every(({ labels }) => labels.includes(label));
    const toChange = tickets.filter(({ labels }) => labels.includes(label) === isChosen);
    // Each ticket keeps its other labels, so only those with the same ones share a request.
    const act = () =>
      Promise.all(
        [...Map.groupBy(toChange, ({ labels }) => JSON.stringify(labels))].map(([same, group]) => {
          const labels: string[] = JSON.parse(same);
          return changeTickets(
            project,
            group.map(({ id }) => id),
            { labels: toggled(labels, label), base: { labels } },
          );
        }),
      );
    return { label, isChosen, act };
  }

  const group = (kind: "epic" | "goal") => () =>
    openPicker({
      title: `Set the ${kind}`,
      anchor,
      choices: [
        choice(kind, null, `No ${kind}`),
        ...rowsOf(project, kind)
          .all()
          .map(({ id, title }) => choice(kind, id, title)),
      ],
      create: (title) => ({
        label: title,
        hint: `New ${kind}`,
        act: async () => set(kind, (await createItem(project, kind, { title })).id),
      }),
    });

  return {
    status: () =>
      openPicker({
        title: "Move to",
        anchor,
        choices: TicketStatus.options.map((status) => ({
          ...choice("status", status, STATUS_LABELS[status]),
          icon: () => <StatusIcon status={status} />,
        })),
      }),
    priority: () =>
      openPicker({
        title: "Set the priority",
        anchor,
        choices: Priority.options.toReversed().map((priority) => ({
          ...choice("priority", priority, PRIORITY_LABELS[priority]),
          icon: () => <PriorityIcon priority={priority} />,
        })),
      }),
    labels: () =>
      openPicker({
        title: "Add or remove a label",
        anchor,
        choices: labelsIn(project.tickets.all()).map(labelChoice),
        create: (label) => ({ ...labelChoice(label), hint: "New label" }),
      }),
    assignee: () =>
      openPicker({
        title: "Assign to",
        anchor,
        choices: [
          choice("assignee", null, "Nobody"),
          ...assigneesIn(project.tickets.all()).map((name) => choice("assignee", name, name)),
        ],
        create: (name) => ({ ...choice("assignee", name, name), hint: "New name" }),
      }),
    epic: group("epic"),
    goal: group("goal"),
  };
}

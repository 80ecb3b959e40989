import Plus from "lucide-solid/icons/plus";
import { createEffect, Show } from "solid-js";
import { STATUS_LABELS, type TicketStatus } from "../../shared/ticket.ts";
import { useProject } from "../api/project.ts";
import { hintOf } from "../commands/keymap.ts";
import { createTicket } from "../record/changes.ts";
import { StatusIcon } from "../record/icons.tsx";
import { AddField } from "../ui/AddField.tsx";
import { IconButton } from "../ui/IconButton.tsx";
import { useBoard } from "./board.ts";

/** A column's name and count, and the field that adds tickets to it. */
export function ColumnHead(props: { status: TicketStatus }) {
  let head!: HTMLDivElement;
  const project = useProject();
  const board = useBoard();
  const label = () => `Add to ${STATUS_LABELS[props.status]}`;
  const count = () =>
    [...board.lanes().values()].reduce((sum, { cells }) => sum + cells[props.status].length, 0);
  const lane = () => board.lanes().get(board.adding()?.lane || "none");

  createEffect(
    () =>
      board.revealed()?.status === props.status &&
      head.scrollIntoView({ block: "nearest", inline: "nearest" }),
  );

  async function add(title: string) {
    const { id } = await createTicket(project, {
      ...board.inherited(lane()?.id),
      title,
      status: props.status,
    });
    board.goTo(id);
  }

  function leave() {
    board.setAdding(undefined);
    board.goTo(board.cursor());
  }

  return (
    <div ref={head} class="column-head">
      <div class="heading">
        <StatusIcon status={props.status} />
        <h2>{STATUS_LABELS[props.status]}</h2>
        <span class="grow count">{count().toLocaleString()}</span>
        <IconButton
          label={label()}
          keys={hintOf("board.add")}
          onClick={() => board.setAdding({ lane: "", status: props.status })}
        >
          <Plus />
        </IconButton>
      </div>
      <Show when={board.adding()?.status === props.status && board.adding()} keyed>
        <AddField
          label={label()}
          draft={`${project.id}/new/${props.status}`}
          placeholder={lane() ? `New in ${lane()?.title}` : "Title, then Enter"}
          onAdd={add}
          onLeave={leave}
          autofocus
        />
      </Show>
    </div>
  );
}

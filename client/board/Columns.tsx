import { createEffect, For, on, Show } from "solid-js";
import { VList, type VListHandle } from "virtua/solid";
import { STATUS_LABELS, type TicketStatus } from "../../shared/ticket.ts";
import { hintOf } from "../commands/keymap.ts";
import { isPhone } from "../ui/phone.ts";
import { useBoard } from "./board.ts";
import { CARD_PX } from "./Card.tsx";
import { ColumnHead } from "./ColumnHead.tsx";
import { type CardDrag, createCardDrag } from "./drag.ts";
import { Slot } from "./Slot.tsx";

function hintIn(status: TicketStatus) {
  if (status === "ready") return "Drag a ticket here when an agent may take it.";
  if (isPhone()) return status === "backlog" && "Tap + to add a ticket.";
  const [add, all] = [hintOf("board.new"), hintOf("page.shortcuts")];
  return (
    status === "backlog" && add && `Press ${add} to add a ticket${all ? `, or ${all} for all keys` : ""}.`
  );
}

/** The board without swimlanes: each column scrolls by itself. */
export function Columns() {
  const board = useBoard();
  const drag = createCardDrag(board);
  return (
    <div ref={drag.bind} class="columns" classList={{ dragging: drag.isDragging() }} data-scrolls="x">
      <For each={board.statuses()}>{(status) => <Column status={status} drag={drag} />}</For>
    </div>
  );
}

function Column(props: { status: TicketStatus; drag: CardDrag }) {
  let list: VListHandle | undefined;
  const board = useBoard();
  const ids = () => board.cell({ lane: "", status: props.status });

  createEffect(
    on(board.revealed, (place) => {
      if (place?.status === props.status) list?.scrollToIndex(place.index, { align: "nearest" });
    }),
  );

  return (
    <section
      class="column"
      classList={{ over: props.drag.target()?.status === props.status }}
      aria-label={STATUS_LABELS[props.status]}
      data-status={props.status}
    >
      <ColumnHead status={props.status} />
      <Show when={ids().length === 0 && !board.isFiltered() && hintIn(props.status)}>
        {(hint) => <p class="hint dim">{hint()}</p>}
      </Show>
      <VList
        ref={(handle) => {
          list = handle;
        }}
        class="cards"
        data={ids()}
        itemSize={CARD_PX}
        bufferSize={CARD_PX}
        data-scrolls="y"
        tabindex={-1}
      >
        {(id, index) => <Slot id={id} lane="" status={props.status} index={index()} drag={props.drag} />}
      </VList>
    </section>
  );
}

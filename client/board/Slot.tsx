import { Show } from "solid-js";
import { useProject } from "../api/project.ts";
import { useBoard } from "./board.ts";
import { Card } from "./Card.tsx";
import type { CardDrag } from "./drag.ts";
import type { Place } from "./lanes.ts";

/** A place on the board, with the card that is there and the line that shows where a drop would land. */
export function Slot(props: Place & { id: string | undefined; drag: CardDrag }) {
  const project = useProject();
  const board = useBoard();
  const aimed = () => {
    const target = props.drag.target();
    return target?.lane === props.lane && target.status === props.status ? target.index : undefined;
  };
  const isLast = () => props.index === board.cell(props).length - 1;
  return (
    <div
      class="board-place"
      classList={{
        "drop-above": aimed() === props.index && (props.id !== undefined || props.index === 0),
        "drop-below": aimed() === props.index + 1 && isLast(),
        dragged: props.id !== undefined && props.drag.isDragged(props.id),
      }}
      data-lane={props.lane}
      data-status={props.status}
      data-index={props.index}
    >
      <Show when={project.tickets.get(props.id)}>
        {(ticket) => <Card ticket={ticket()} isFirst={props.index === 0} />}
      </Show>
    </div>
  );
}

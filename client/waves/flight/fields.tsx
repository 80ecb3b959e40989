import { For, Show } from "solid-js";
import type { WaveRow } from "../../../shared/wave/wave.ts";
import { useProject } from "../../api/project.ts";
import { reviewPath } from "../../review/subject.ts";

const NAMES_SHOWN = 8;

/** By its whole name, which no id can be taken for. */
export const diffPath = (branch: string) => reviewPath(`refs/heads/${branch}`);

/** The row's id and title, which lead to its ticket. */
export function RowName(props: { row: Pick<WaveRow, "id" | "title" | "ticket"> }) {
  const project = useProject();
  const href = () =>
    project.tickets.get(props.row.ticket) ? project.href(`board/${props.row.ticket}`) : undefined;
  return (
    <a class="line row-name" href={href()} title={props.row.title}>
      <span class="id clip">{props.row.id}</span>
      <b class="clip">{props.row.title}</b>
    </a>
  );
}

/** Names other rows, each as a way there. */
export const RowRefs = (props: { label: string; ids: string[]; onShow(id: string): void }) => (
  <Show when={props.ids.length > 0}>
    <p class="line wrap dim row-refs">
      {props.label}
      <For each={props.ids.slice(0, NAMES_SHOWN)}>
        {(id) => (
          <button type="button" class="tag clip" onClick={() => props.onShow(id)}>
            {id}
          </button>
        )}
      </For>
      <Show when={props.ids.length > NAMES_SHOWN}>and {props.ids.length - NAMES_SHOWN} more</Show>
    </p>
  </Show>
);

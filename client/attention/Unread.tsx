import { Show } from "solid-js";
import { useProject } from "../api/project.ts";

/** The mark of a finish that nobody has looked at. */
export function Unread(props: { agent: string | undefined }) {
  const project = useProject();
  return (
    <Show when={props.agent && project.unreadAgents().has(props.agent)}>
      <span class="tag unread" title="Finished since you last looked">
        Unread
      </span>
    </Show>
  );
}

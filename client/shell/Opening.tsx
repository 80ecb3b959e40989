import { Navigate } from "@solidjs/router";
import { Show } from "solid-js";
import { useProject } from "../api/project.ts";
import { isPhone } from "../ui/phone.ts";

/**
 * Where a project opens, unless the address names a screen: on the last carry-over that waits, or else the wall.
 * A phone stays here, where the sidebar is the screen.
 */
export function Opening() {
  const project = useProject();
  const [last] = project.waves
    .all()
    .filter(({ isCarryOverWaiting, deletedAt }) => isCarryOverWaiting && !deletedAt)
    .sort((one, other) => other.since - one.since);
  return (
    <Show when={!isPhone()}>
      <Navigate href={project.href(last ? `waves/${last.id}` : "wall")} />
    </Show>
  );
}

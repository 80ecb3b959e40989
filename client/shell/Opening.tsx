import { Navigate } from "@solidjs/router";
import { useProject } from "../api/project.ts";

/** Where a project opens, unless the address names a screen: on the last carry-over that waits, or else the wall. */
export function Opening() {
  const project = useProject();
  const [last] = project.waves
    .all()
    .filter(({ isCarryOverWaiting, deletedAt }) => isCarryOverWaiting && !deletedAt)
    .sort((one, other) => other.since - one.since);
  return <Navigate href={project.href(last ? `waves/${last.id}` : "wall")} />;
}

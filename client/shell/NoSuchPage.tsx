import { A } from "@solidjs/router";
import { useProject } from "../api/project.ts";

export function NoSuchPage() {
  const project = useProject();
  return (
    <div class="screen empty">
      <h1>No such page</h1>
      <p>Muster has no screen at this address. The link may be cut short, or from another version.</p>
      <A class="button" href={project.href("wall")}>
        Go to the wall
      </A>
    </div>
  );
}

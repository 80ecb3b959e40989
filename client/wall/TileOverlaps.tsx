import { A } from "@solidjs/router";
import { Show } from "solid-js";
import type { Agent } from "../../shared/agent.ts";
import { describeOverlap } from "../../shared/upkeep.ts";
import { useProject } from "../api/project.ts";
import { State } from "../ui/State.tsx";
import { useWall } from "./wall.ts";

/** The other trees that change the same files as this tile's. */
export function TileOverlaps(props: { agent: Agent }) {
  const project = useProject();
  const { notes } = useWall();
  const overlaps = () => notes.overlapsOf(props.agent);
  const everyFile = () => overlaps().map(({ name, files }) => [`${name}:`, ...files].join("\n  "));
  return (
    <Show when={overlaps().length > 0}>
      <div class="tile-overlaps line" role="status">
        <State look={{ tone: "input", word: "Overlap" }} />
        <A class="grow clip" href={project.href("worktrees")} title={everyFile().join("\n")}>
          {overlaps().map(describeOverlap).join("; ")}
        </A>
      </div>
    </Show>
  );
}

import { createEffect, createSignal } from "solid-js";
import { routes, useProject } from "../api/project.ts";
import { onVisibilityChange } from "../ui/visible.ts";
import type { Reading } from "./reading.ts";

/** Tells the waves which files a person has before them, so that a carry-over can mark what merged unseen. */
export function noteOpened({ on, diff }: Reading) {
  const project = useProject();
  const [isHidden, setHidden] = createSignal(document.hidden);
  onVisibilityChange(() => setHidden(document.hidden));

  createEffect(() => {
    const { code, problem } = diff();
    if (problem || isHidden() || project.waves.all().length === 0) return;
    // If this fails, the mark stays until the next look.
    routes.waves["opened-diffs"]
      .$post({ param: project.param, json: { ...on, tree: code.tree } })
      .catch(() => {});
  });
}

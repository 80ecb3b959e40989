import type { Wave, WaveRow } from "../../../shared/wave/wave.ts";
import type { Project } from "../../api/project.ts";
import { confirmThen } from "../../ui/dialogs.tsx";
import { steeringOf } from "./steering.ts";

export function askToMerge(project: Project, wave: Wave, { id, title, cause, isDiffOpened }: WaveRow) {
  const does = cause === "uncommitted" ? "commits these exact files, measures them" : "measures it";
  const text = `Pilot ${does} on the present ${wave.base}, and merges "${title}" if it passes.`;
  confirmThen(
    {
      title: `Merge ${id} into ${wave.base}?`,
      text: isDiffOpened ? text : `${text} Nobody has opened its diff.`,
      submit: "Merge",
      focusesSubmit: true,
    },
    () => steeringOf(project, wave.id).merge(id),
  );
}

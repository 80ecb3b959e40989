import type { Project } from "../agents/project.ts";

/** What a wave reads at kickoff. */
export function readLearnings(_project: Project): string | undefined {
  return undefined;
}

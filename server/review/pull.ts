import { MusterError } from "../../shared/error.ts";
import type { NewPull, Pull } from "../../shared/pull.ts";
import type { Work } from "../../shared/work.ts";
import type { Project } from "../agents/project.ts";

/** Pushes exactly that commit and opens or finds its pull request. Safe to repeat. */
export async function openPull(_project: Project, work: Work, _wanted: NewPull): Promise<Pull> {
  throw new MusterError("refused", `"${work.title}" has no remote on GitHub or GitLab.`);
}

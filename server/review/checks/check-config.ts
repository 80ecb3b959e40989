import { quote } from "shell-quote";
import type { Check } from "../../../shared/check.ts";
import type { NamedCommand } from "../../../shared/command.ts";
import { repeatedName } from "../../../shared/command.ts";
import type { Code } from "../../../shared/work.ts";
import type { Project } from "../../agents/project.ts";
import { projectConfig } from "../../config/settings.ts";
import { forkPoint } from "../../worktrees/git/branches.ts";
import { filesBetween } from "../../worktrees/snapshots/snapshot.ts";
import { touches } from "./check-paths.ts";

/** Why the config's checks cannot run, if that is so. */
export function configRefusal(project: Project) {
  const { checks, error, isWithheld } = projectConfig(project);
  if (error) return error;
  if (isWithheld)
    return 'The checks in .muster/config.json are off until you trust that file. Read it with "muster trust", or in Settings.';
  const repeated = repeatedName(checks);
  return repeated && `Two checks in .muster/config.json are named "${repeated}". Rename one.`;
}

/** Those of `checks` that the change from the work's fork to its files calls for. */
export async function calledFor(project: Project, checks: Check[], { base, head, tree }: Code) {
  if (!checks.some(({ paths }) => paths?.length)) return checks;
  const fork = await forkPoint(project.root, base, head);
  if (!fork) return checks;
  const files = await filesBetween(project, fork, tree);
  return checks.filter(({ paths }) => !paths?.length || touches(paths, files));
}

/** By `cd`, so that a folder which the work has deleted fails the check in the shell's own words. */
export const scriptOf = ({ command, folder }: NamedCommand) =>
  folder ? `cd ${quote([`./${folder}`])} || exit 1\n${command}` : command;

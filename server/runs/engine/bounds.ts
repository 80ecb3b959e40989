import { named } from "../../../shared/text.ts";
import type { Snapshot } from "../../../shared/worktree.ts";
import type { Project } from "../../agents/project.ts";
import { matcherOf } from "../../review/checks/check-paths.ts";
import { filesBetween } from "../../worktrees/snapshots/snapshot.ts";
import { valueAt } from "../prompts/values.ts";
import type { AttemptRow, RunRow } from "../queries.ts";

/** How an agent went beyond its step's `files` or `noCommit`, if it did. */
export async function overstepped(
  project: Project,
  run: RunRow,
  attempt: AttemptRow,
  after: Snapshot | null,
) {
  const { definition, before, item } = attempt;
  if (definition.kind !== "agent" || !(definition.files || definition.noCommit)) return undefined;
  if (!before || !after) return "Git could not tell what it changed";
  if (definition.noCommit && before.head !== after.head) return "It made a commit, which this step may not";
  const path = definition.files;
  if (!path) return undefined;
  const allowed = [project.store.read((db) => valueAt(db, run, path, item))].flat();
  const inFolder = (entry: string) => (run.folder ? `${run.folder}/${entry.replace(/^\.\//, "")}` : entry);
  const matchers = allowed
    .flatMap((entry) => (typeof entry === "string" ? entry.split("\n") : []))
    .flatMap((entry) => (entry.trim() ? matcherOf(inFolder(entry.trim())) : []));
  const outside = (await filesBetween(project, before.tree, after.tree)).filter(
    (file) => !matchers.some((fits) => fits(file)),
  );
  return outside.length > 0 ? `It changed files that are not its own: ${named(outside)}` : undefined;
}

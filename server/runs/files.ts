import type { Handoff } from "../../shared/handoff.ts";
import type { Snapshot } from "../../shared/worktree.ts";
import { quoted } from "../agents/briefing.ts";
import type { Project } from "../agents/project.ts";
import { changesBetween, diffBetween, snapshot } from "../worktrees/snapshots/snapshot.ts";

const FILES_KEPT = 300;
const PROMPT_DIFF_BYTES = 200_000;
// The next step begins within this of the last one's end, so one look at the files serves both.
const FRESH_MS = 250;

const latest = new Map<string, Promise<Snapshot | null>>();

/** A run's files now. What git cannot tell is unknown, and stops nothing. */
export function lookAtFiles(project: Project, run: string, folder: string) {
  const key = `${run}/${folder}`;
  const look = snapshot(project, folder).catch(() => null);
  latest.set(key, look);
  void look.then(() => setTimeout(() => latest.get(key) === look && latest.delete(key), FRESH_MS).unref());
  return look;
}

export const recentFiles = (project: Project, run: string, folder: string) =>
  latest.get(`${run}/${folder}`) ?? lookAtFiles(project, run, folder);

export async function changedFiles(
  project: Project,
  before: Snapshot | null,
  after: Snapshot | null,
): Promise<Handoff["changed"]> {
  const all = before && after && (await changesBetween(project, before.tree, after.tree).catch(() => null));
  return all ? { files: all.slice(0, FILES_KEPT), total: all.length } : undefined;
}

/** `{{diff}}`: all that differs from the commit that the run began on. */
export async function describeDiff(project: Project, start: Snapshot | null, now: Snapshot | null) {
  if (!start || !now) return "(git could not give the diff)";
  const { diff, isCut } = await diffBetween(project, start.head ?? start.tree, now.tree, PROMPT_DIFF_BYTES);
  return diff
    ? quoted("diff", diff.trimEnd(), `label="${isCut ? "truncated" : "complete"}"`)
    : "(no changes)";
}

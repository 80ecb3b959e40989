import { and, eq, gt, ne } from "drizzle-orm";
import { MUSTER } from "../../../shared/history.ts";
import { pullName } from "../../../shared/pull.ts";
import type { Code, Work } from "../../../shared/work.ts";
import type { Project } from "../../agents/project.ts";
import { codeOf } from "../../agents/work.ts";
import { changePullRow, type PullRow, toPull } from "../../record/pulls.ts";
import { updateBranch } from "../../review/landing/update.ts";
import { pulls, waveRows } from "../../store/tables/project-tables.ts";
import { contains } from "../../worktrees/git/branches.ts";
import { commitOf } from "../../worktrees/git/git.ts";
import { mergeInRepository } from "../../worktrees/git/merge-commits.ts";
import { type Given, withPassed } from "./row-step.ts";

// Where the forge merges only a branch that is up to date, each merge undoes every other row's update and its CI.

// CI that hangs holds up the other rows for no longer than this.
const LONGEST_TURN_MS = 60 * 60_000;

/** The name of another row's pull request that pilot has brought up to date, and that will land once CI has passed. */
export function rowAhead({ store, id: driver }: Project, { id, baseBranch }: PullRow) {
  const isUpdated = and(
    eq(pulls.driver, driver),
    eq(pulls.state, "open"),
    eq(pulls.baseBranch, baseBranch),
    ne(pulls.id, id),
    gt(pulls.updatedAt, Date.now() - LONGEST_TURN_MS),
    eq(waveRows.state, "landing"),
  );
  const updated = store.read((db) =>
    db
      .select({ pull: pulls })
      .from(pulls)
      .innerJoin(waveRows, eq(waveRows.branch, pulls.branch))
      .where(isUpdated)
      .all(),
  );
  const ahead = updated.find(({ pull: { hold, jobs, headAt, updatedAt } }) => {
    const isUnpushed = (headAt ?? 0) < (updatedAt ?? 0);
    if (hold === "behind") return isUnpushed;
    const isCiOver = jobs?.length && jobs.every(({ state }) => state !== "running");
    return hold === null || hold === "checking" || !isCiOver;
  });
  return ahead && pullName(toPull(ahead.pull));
}

async function isCleanUpdate({ root }: Project, passed: Code, { base, head, tree }: Code) {
  const [ownTree, own, gained] = await Promise.all(
    ["^1^{tree}", "^1", "^2"].map((step) => commitOf(root, head + step)),
  );
  if (ownTree !== passed.tree || !own || !gained || !(await contains(root, base, gained))) return false;
  const merged = await mergeInRepository(root, own, gained);
  return merged.conflicts.length === 0 && merged.tree === tree;
}

/** Work that has only had its base merged in is still what its run passed. It is measured before it lands. */
export async function withUpdate(
  given: Given,
  { isDirty, ...code }: Code & { isDirty: boolean },
): Promise<Given> {
  const { project, row } = given;
  if (!row.passed || code.tree === row.passed.tree || isDirty) return given;
  if (!(await isCleanUpdate(project, row.passed, code))) return given;
  return withPassed(given, { ...row.passed, tree: code.tree });
}

/** Merges the base into the row's branch. It pushes nothing. */
export async function updateRow(given: Given, work: Work, { id }: PullRow) {
  const { project } = given;
  await project.store.write(MUSTER, (writer) => changePullRow(writer, id, { updatedAt: writer.now }));
  await updateBranch(project, work);
  await withUpdate(given, await codeOf(project, work));
}

import { MusterError } from "../../../shared/error.ts";
import { MUSTER } from "../../../shared/history.ts";
import type { NewCommit } from "../../../shared/landing.ts";
import { isSameWork, type Work } from "../../../shared/work.ts";
import type { Project } from "../../agents/project.ts";
import { codeOf } from "../../agents/work.ts";
import { carryVerdicts } from "../../record/verdicts.ts";
import { isMerging } from "../../worktrees/git/branches.ts";
import { commitAll } from "../../worktrees/git/commit-all.ts";
import { copiedInFiles } from "./local-only.ts";
import { movedSinceShown, oneAtATime } from "./turns.ts";

/** Commits all that is uncommitted in the work. The verdicts on exactly those files then hold for the commit. */
export const commitWork = (
  project: Project,
  work: Work,
  { message, code: shown }: Pick<NewCommit, "message" | "code">,
) =>
  oneAtATime(project, async () => {
    const before = await codeOf(project, work);
    if (shown && !isSameWork(shown, before)) throw movedSinceShown("committed");
    const isMerge = work.top !== undefined && (await isMerging(work.top));
    if (!work.top || !(before.isDirty || isMerge))
      throw new MusterError("refused", `"${work.title}" has nothing to commit.`);
    const copied = await copiedInFiles(project, work, before);
    if (copied)
      throw new MusterError(
        "refused",
        `Nothing was committed: it would take ${copied}. Put that in .gitignore.`,
      );
    await commitAll(project, work.top, message, await project.environment());
    const after = await codeOf(project, work);
    // A second parent changes what a merge into the base would give.
    if (!isMerge && !after.isDirty && after.tree === before.tree) {
      await project.store.write(MUSTER, (writer) =>
        carryVerdicts(writer, { work: work.key, driver: project.id }, before, after.head),
      );
    }
    return after;
  });

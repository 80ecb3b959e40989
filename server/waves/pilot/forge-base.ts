import { and, eq, isNotNull } from "drizzle-orm";
import { MusterError } from "../../../shared/error.ts";
import { shortSha } from "../../../shared/text.ts";
import { standingPullRow } from "../../record/pulls.ts";
import type { Db } from "../../store/database.ts";
import { pulls } from "../../store/tables/project-tables.ts";
import { baseCommit, contains } from "../../worktrees/git/branches.ts";
import { rowsOfWaves, type StoredWave } from "../queries.ts";
import type { Given } from "./row-step.ts";

/** By branch, why a merge that the forge has made is not here yet. */
export function unfetchedMerges(db: Db, { driver }: StoredWave) {
  const isUnfetched = and(
    eq(pulls.driver, driver ?? ""),
    eq(pulls.state, "merged"),
    isNotNull(pulls.problem),
  );
  const { branch, problem, isProblemLasting } = pulls;
  const found = db.select({ branch, problem, isProblemLasting }).from(pulls).where(isUnfetched).all();
  return new Map(found.map((pull) => [pull.branch, pull]));
}

/** A base with commits of its own that were never pushed does not take in what the forge has merged. */
export async function refuseBaseWithoutDependencies({ project, wave: { id, base }, planned }: Given) {
  const { root, store } = project;
  if (!base || planned.dependsOn.length === 0) return;
  const onForge = store.read((db) =>
    rowsOfWaves(db, [id]).filter(
      ({ key, branch }) =>
        planned.dependsOn.includes(key) && branch && standingPullRow(db, project.id, branch),
    ),
  );
  for (const { key, landed } of onForge)
    if (landed && !(await contains(root, await baseCommit(root, base), landed)))
      throw new MusterError(
        "refused",
        `Your ${base} lacks ${shortSha(landed)}, the merge of ${key}. Pull ${base}, push it, and retry.`,
      );
}

import { eq, sql } from "drizzle-orm";
import type { Entity } from "../../shared/history.ts";
import type { Db } from "../store/database.ts";
import { preparedForIds } from "../store/ids.ts";
import { pulls, verdicts, waveRows } from "../store/tables/project-tables.ts";
import { HEADS } from "../worktrees/git/branches.ts";

type Found = { wave: string };

const wave = { wave: waveRows.wave };

const ofPulls = preparedForIds<Found>((db, isListed) =>
  db
    .select(wave)
    .from(pulls)
    .innerJoin(waveRows, eq(waveRows.branch, pulls.branch))
    .where(isListed(pulls.id)),
);

const ofVerdicts = preparedForIds<Found>((db, isListed) =>
  db
    .select(wave)
    .from(verdicts)
    .innerJoin(waveRows, eq(waveRows.branch, sql`substr(${verdicts.work}, ${HEADS.length + 1})`))
    .where(isListed(verdicts.id)),
);

const ofWorktrees = preparedForIds<Found>((db, isListed) =>
  db.select(wave).from(waveRows).where(isListed(waveRows.worktree)),
);

/** The waves whose rows show one of these pull requests, verdicts or worktrees, which change on their own. */
export const wavesShowing = (db: Db, ids: (entity: Entity) => string[]) =>
  [...ofPulls(db, ids("pull")), ...ofVerdicts(db, ids("verdict")), ...ofWorktrees(db, ids("worktree"))].map(
    ({ wave }) => wave,
  );

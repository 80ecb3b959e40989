import { existsSync } from "node:fs";
import { messageOf } from "../../../shared/error.ts";
import { createTurns } from "../../../shared/in-turn.ts";
import type { ListedWorktree } from "../../../shared/upkeep.ts";
import { PORTS_IN_RANGE } from "../../../shared/worktree.ts";
import { diskUse } from "../../worktrees/disk-use.ts";
import type { WorktreeRow } from "../../worktrees/queries.ts";
import { uncommittedWork, unsavedWork } from "../../worktrees/unsaved.ts";
import { topOf } from "../../worktrees/worktrees.ts";
import type { Project } from "../project.ts";
import { whyKept } from "./clean-up.ts";
import { overlapsIn } from "./overlaps.ts";
import { branchStanding, presentTrees, usersOf } from "./tree-users.ts";

// Starting git holds up the event loop for a moment, and terminals must stay live beside a long list.
const READ_AT_ONCE = 3;
const inTurn = createTurns();

type Condition = Pick<ListedWorktree, "state" | "unsaved" | "unmerged" | "keptFor">;

async function conditionOf(project: Project, row: WorktreeRow): Promise<Condition> {
  const { unmerged, isMerged } = row.branch
    ? await branchStanding(project, row)
    : { unmerged: 0, isMerged: false };
  const isAdopted = row.kind === "adopted";
  // One that an earlier server left half made is made again when something starts there.
  if (!isAdopted && !row.start)
    return { state: row.createdAt < performance.timeOrigin ? "missing" : "making", unmerged };
  if (!isAdopted && !existsSync(topOf(project, row))) return { state: "missing", unmerged };
  const unsaved = await (isAdopted ? uncommittedWork(row.path) : unsavedWork(project, row));
  if (isMerged && unmerged === 0 && !(isAdopted && unsaved))
    return { state: "merged", unsaved, unmerged, keptFor: await whyKept(project, row) };
  return { state: unsaved ? "uncommitted" : unmerged > 0 ? "unmerged" : "fresh", unsaved, unmerged };
}

async function diskUseOf(project: Project, row: WorktreeRow) {
  const top = row.kind === "adopted" ? row.path : topOf(project, row);
  return existsSync(top) ? diskUse(top) : 0;
}

async function listed(project: Project, row: WorktreeRow, at: number) {
  const { id, kind, path, branch, base, createdAt, removedAt, port } = row;
  const { inside, live, run, ticket } = project.store.read((db) => usersOf(db, id));
  const [condition, diskBytes] = await Promise.all([
    inTurn(String(at % READ_AT_ONCE), () => conditionOf(project, row)).catch(
      (error): Condition => ({
        state: "unreadable",
        unsaved: `files that git cannot vouch for (${messageOf(error)})`,
        unmerged: 0,
      }),
    ),
    diskUseOf(project, row).catch(() => null),
  ]);
  return {
    id,
    kind,
    path,
    branch,
    base,
    createdAt,
    removedAt,
    ticket,
    ...condition,
    diskBytes,
    baseBranch: row.baseBranch ?? undefined,
    agents: inside.map(({ id }) => id),
    live: live.map(({ id }) => id),
    run: run?.id,
    ports:
      port === null || condition.state === "missing"
        ? undefined
        : { first: port, last: port + PORTS_IN_RANGE - 1 },
  };
}

/** Those that have not been removed, oldest first. */
export async function listWorktrees(project: Project): Promise<ListedWorktree[]> {
  const rows = presentTrees(project);
  const [overlaps, all] = await Promise.all([
    overlapsIn(project, { isFresh: true }),
    Promise.all(rows.map((row, at) => listed(project, row, at))),
  ]);
  return all.map((worktree) => ({ ...worktree, overlaps: overlaps[worktree.id] ?? [] }));
}

import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { and, desc, eq, isNull, sql } from "drizzle-orm";
import { MusterError } from "../../../shared/error.ts";
import { MUSTER, PERSON } from "../../../shared/history.ts";
import { createTurns } from "../../../shared/in-turn.ts";
import { headline } from "../../../shared/text.ts";
import type { SavedWork } from "../../../shared/upkeep.ts";
import { MIN_PREFIX } from "../../store/ids.ts";
import { rescues } from "../../store/tables/project-tables.ts";
import { checkedOutTrees, refOf } from "../../worktrees/git/branches.ts";
import { commitOf, git } from "../../worktrees/git/git.ts";
import { type WorktreeRow, worktreeRow } from "../../worktrees/queries.ts";
import {
  deleteRescue,
  layRescue,
  type Manifest,
  manifestOf,
  rescueFolder,
  type Survey,
  writeRescue,
} from "../../worktrees/rescue.ts";
import { discardWorktree, ensureWorktree, topOf } from "../../worktrees/worktrees.ts";
import type { Project } from "../project.ts";
import { worktreeNamed } from "./tree-users.ts";

type RescueRow = typeof rescues.$inferSelect;

/** A worktree is removed or restored by one caller at a time. */
export const inTreesTurn = createTurns();

/** Newest first. */
export const rescuesOf = ({ store, id }: Project, worktree?: string) =>
  store.read((db) =>
    db
      .select()
      .from(rescues)
      .where(
        and(
          eq(rescues.driver, id),
          isNull(rescues.deletedAt),
          worktree ? eq(rescues.worktree, worktree) : undefined,
        ),
      )
      .orderBy(desc(rescues.at), sql`rowid`)
      .all(),
  );

const toSavedWork = (
  project: Project,
  { driver: _driver, deletedAt: _deletedAt, ...row }: RescueRow,
): SavedWork => ({
  ...row,
  folder: join(rescueFolder(project, row.id), "files"),
});

export const listSavedWork = (project: Project) => rescuesOf(project).map((row) => toSavedWork(project, row));

/** The row is written last, so every row stands for a whole rescue. */
export async function saveWork(
  project: Project,
  tree: WorktreeRow,
  found: Survey,
  summary: string,
  at: number,
) {
  const id = randomUUID();
  await writeRescue(project, tree, id, found);
  const row = {
    id,
    driver: project.id,
    worktree: tree.id,
    branch: tree.branch,
    summary,
    at,
    restoredAt: null,
    deletedAt: null,
  };
  await project.store.write(MUSTER, (writer) => writer.insert("rescue", row), { durable: true });
  return toSavedWork(project, row);
}

/** By its own id, or the latest of the worktree that `name` names. */
function rescueNamed(project: Project, name: string) {
  const candidates = name.length < MIN_PREFIX ? [] : rescuesOf(project);
  const [own, other] = candidates.filter(({ id }) => id.startsWith(name.toLowerCase()));
  if (own && other)
    throw new MusterError("invalid", `"${name}" fits ${own.id} and ${other.id}. Give more of the id.`);
  const found = own ?? rescuesOf(project, project.store.read((db) => worktreeNamed(db, name)).id)[0];
  if (found) return found;
  throw new MusterError(
    "not-found",
    `Nothing is saved for "${headline(name, 80)}". "muster worktree saved" lists what is.`,
  );
}

/** The branch that it was on, unless that has moved on or is in use: then a new one. */
async function branchToRestore({ root }: Project, { id }: RescueRow, head: string, wanted: string) {
  const taken = (await checkedOutTrees(root)).map(({ branch }) => branch);
  const short = id.slice(0, 8);
  for (const branch of [wanted, `${wanted}-restored-${short}`, `restored-${randomUUID()}`]) {
    if (taken.includes(branch)) continue;
    const tip = await commitOf(root, refOf(branch));
    if (!tip) await git(root, ["update-ref", refOf(branch), head, ""]);
    if (!tip || tip === head) return branch;
  }
  throw new MusterError("unavailable", "No branch could be made for it. Try again.");
}

/** A tree that was on no branch is so again, and its row keeps the branch that it had. */
async function branchesFor(project: Project, rescue: RescueRow, { head, branch }: Manifest) {
  if (!head) return { own: rescue.branch };
  const isFree =
    rescue.branch && !(await checkedOutTrees(project.root)).some((tree) => tree.branch === rescue.branch);
  if (!branch && isFree) return { own: rescue.branch };
  const own = await branchToRestore(
    project,
    rescue,
    head,
    branch ?? `muster/restored-${rescue.id.slice(0, 8)}`,
  );
  return { own, checkedOut: own };
}

/** Makes the worktree again in its old place, as it was. The rescue stays until it is deleted. */
export function restoreWork(project: Project, name: string) {
  const rescue = rescueNamed(project, name);
  const { store, root } = project;
  const read = () => store.read((db) => worktreeRow(db, rescue.worktree));
  return inTreesTurn(rescue.worktree, async () => {
    const before = read();
    const top = topOf(project, before);
    if (!before.removedAt && existsSync(top))
      throw new MusterError(
        "refused",
        `${top} is there, and restoring would overwrite it. Remove it first, or copy files from ${toSavedWork(project, rescue).folder}.`,
      );
    if (!existsSync(join(rescueFolder(project, rescue.id), "manifest.json")))
      throw new MusterError(
        "not-found",
        `${rescueFolder(project, rescue.id)} has been deleted, so there is nothing to restore.`,
      );
    await discardWorktree(project, before.id);
    const { own, checkedOut } = await branchesFor(project, rescue, manifestOf(project, rescue.id));
    // A step's tree comes back as a tree of its own, which no run will clear away.
    const kind = own ? "branch" : before.kind;
    await store.write(PERSON, (writer) => {
      writer.update("worktree", worktreeRow(writer.db, before.id), { branch: own, kind });
      writer.update("rescue", rescue, { restoredAt: writer.now });
    });
    const tree = await ensureWorktree(project, {
      id: before.id,
      kind,
      name: own ?? "restored",
      source: root,
    });
    await layRescue(project, tree, rescue.id, checkedOut);
    return { id: tree.id, path: tree.path, branch: tree.branch };
  });
}

export function deleteSavedWork(project: Project, name: string) {
  const rescue = rescueNamed(project, name);
  return inTreesTurn(rescue.worktree, async () => {
    await deleteRescue(project, rescue.id);
    await project.store.write(PERSON, (writer) => writer.update("rescue", rescue, { deletedAt: writer.now }));
    return toSavedWork(project, rescue);
  });
}

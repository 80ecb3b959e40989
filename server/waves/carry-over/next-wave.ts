import { MusterError } from "../../../shared/error.ts";
import { PERSON } from "../../../shared/history.ts";
import { CLOSED_STATUSES } from "../../../shared/ticket.ts";
import type { LeftRow } from "../../../shared/wave/wave-carry-over.ts";
import type { Project } from "../../agents/project.ts";
import { noticeMerge } from "../../agents/trees/clean-up.ts";
import { codeOf, findWork } from "../../agents/work.ts";
import { projectConfig } from "../../config/settings.ts";
import { standingPullRow } from "../../record/pulls.ts";
import { ticketIfAny } from "../../record/ticket-queries.ts";
import { onBranch, refreshRow } from "../../review/pulls/pull-state.ts";
import type { Db } from "../../store/database.ts";
import { contains, refOf } from "../../worktrees/git/branches.ts";
import { commitOf } from "../../worktrees/git/git.ts";
import { findWorktreeRow } from "../../worktrees/queries.ts";
import { insertDraft } from "../plan/drafts.ts";
import { rowsOfWaves, type StoredRow, type StoredWave, wavesById } from "../queries.ts";
import { closedWave } from "./carry-over.ts";
import { type Leftover, nextPlan } from "./next-plan.ts";
import { takeLateLandings } from "./watch-carry-overs.ts";

const successorOf = (db: Db, { next }: StoredWave) =>
  wavesById(db, next ? [next] : []).find(({ deletedAt }) => !deletedAt)?.id;

/** Asks the forge and git now, since a merge by hand may be too recent for the watchers. */
async function lookForMerge(project: Project, { branch, worktree }: StoredRow) {
  const { store, id: driver } = project;
  if (!branch) return;
  const pull = store.read((db) => standingPullRow(db, driver, branch));
  // A forge that is away keeps nobody from planning, and pilot asks it again.
  if (pull?.state === "open")
    await onBranch(project, branch, () => refreshRow(project, pull.id)).catch(() => {});
  const tree = worktree && store.read((db) => findWorktreeRow(db, worktree));
  if (tree) await noticeMerge(project, tree);
}

async function hasWork(project: Project, branch: string, base: string | null) {
  if (!(await commitOf(project.root, refOf(branch)))) return false;
  const code = await codeOf(
    project,
    await findWork(project, { work: refOf(branch), base: base ?? undefined }),
  );
  return code.isDirty || !(await contains(project.root, code.base, code.head));
}

async function leftoverOf(
  project: Project,
  wave: StoredWave,
  left: LeftRow,
  row?: StoredRow,
): Promise<Leftover> {
  const planned = wave.plan.rows.find(({ id }) => id === left.id);
  const on = left.branch ?? planned?.on;
  if (!on || !(await hasWork(project, on, wave.base))) return left;
  // Work that fails on the present base needs its worker again.
  const hasPassed = row?.runs.length ? row.passed && left.cause !== "fails-on-base" : planned?.isBuilt;
  return { ...left, on, isBuilt: hasPassed ? true : undefined };
}

/** Drafts the wave that takes up a carry-over, once. It has no merge authorization until a person gives one. */
export async function draftNextWave(project: Project, prefix: string) {
  const { store } = project;
  const wave = store.read((db) => closedWave(db, prefix));
  const made = store.read((db) => successorOf(db, wave));
  if (made) return made;
  const rows = new Map(store.read((db) => rowsOfWaves(db, [wave.id])).map((row) => [row.key, row]));
  for (const row of rows.values()) if (!row.landed) await lookForMerge(project, row);
  await takeLateLandings(project);
  const leftovers: Leftover[] = [];
  for (const left of store.read((db) => closedWave(db, wave.id)).carryOver?.left ?? [])
    leftovers.push(await leftoverOf(project, wave, left, rows.get(left.id)));
  const { checks } = projectConfig(project);

  return store.write(PERSON, (writer) => {
    const { db } = writer;
    const now = closedWave(db, wave.id);
    const other = successorOf(db, now);
    if (other) return other;
    const open = leftovers.flatMap((row) => {
      const ticket = ticketIfAny(db, row.ticket);
      return ticket && CLOSED_STATUSES.includes(ticket.status) ? [] : { ...row, ticket: ticket?.id ?? null };
    });
    if (open.length === 0)
      throw new MusterError(
        "refused",
        `"${wave.name}" has left nothing: each row is merged, or its ticket is closed. Plan a new wave.`,
      );
    const plan = nextPlan({ ...wave.plan, base: wave.base ?? undefined }, open, checks);
    const next = insertDraft(writer, plan, { from: wave.id });
    writer.update("wave", now, { next });
    return next;
  });
}

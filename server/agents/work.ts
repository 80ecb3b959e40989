import { existsSync, realpathSync } from "node:fs";
import { basename, resolve } from "node:path";
import { and, desc, eq, isNotNull, isNull, or } from "drizzle-orm";
import { MusterError } from "../../shared/error.ts";
import type { Landing } from "../../shared/landing.ts";
import { headline } from "../../shared/text.ts";
import type { Code, OnWork, Work } from "../../shared/work.ts";
import { projectConfig } from "../config/settings.ts";
import { lastLanding } from "../record/landings.ts";
import { ticketIfAny } from "../record/ticket-queries.ts";
import type { Db } from "../store/database.ts";
import { candidatesFor, present, resolveAmong } from "../store/ids.ts";
import { agents, checkRuns, runs, worktrees } from "../store/tables/project-tables.ts";
import {
  baseCommit,
  branchAt,
  type CheckedOut,
  checkedOutTrees,
  HEADS,
  mainBranch,
  readRefs,
  refOf,
  treeOfCommit,
} from "../worktrees/git/branches.ts";
import { commitOf } from "../worktrees/git/git.ts";
import { findCheckout, requireCheckout } from "../worktrees/git/repository.ts";
import { type WorktreeRow, worktreeRow, worktreeRows } from "../worktrees/queries.ts";
import { wholeSnapshot } from "../worktrees/snapshots/whole-snapshot.ts";
import type { Project } from "./project.ts";
import { agentRow } from "./queries.ts";
import { branchOfPull, pullsBase } from "./remotes/pull-work.ts";
import { workersOf } from "./workers.ts";

const KINDS = ["agent", "run", "ticket", "worktree"] as const;

/** `folder` counts while it exists, since its agent may have changed the branch there. */
type Pointer = {
  folder?: string;
  branch?: string | null;
  agent?: string;
  ticket?: string | null;
  base?: string | null;
};

const ofWorktree = ({ path, branch }: WorktreeRow): Pointer => ({ folder: path, branch });

function pointerOf(db: Db, root: string, prefix: string): Pointer {
  const { id, kind, label } = resolveAmong(db, KINDS, prefix);
  if (kind === "worktree") return ofWorktree(worktreeRow(db, id));
  if (kind === "ticket") {
    const onIt = and(eq(agents.ticket, id), isNull(agents.purpose));
    const last = db.select({ id: agents.id }).from(agents).where(onIt).orderBy(desc(agents.startedAt)).get();
    if (last) return { ...pointerOf(db, root, last.id), agent: undefined };
    throw new MusterError("not-found", `No agent has worked on "${headline(label, 60)}" yet.`);
  }
  if (kind === "run") {
    const { worktree, ticket, base } = present(db.select().from(runs).where(eq(runs.id, id)).get());
    return { ...(worktree ? ofWorktree(worktreeRow(db, worktree)) : { folder: root }), ticket, base };
  }
  const { run, worktree, cwd, ticket, isShell } = agentRow(db, id);
  if (run) return pointerOf(db, root, run);
  // A check runs in a copy, and means the work that it checks.
  const checked = db
    .select({ key: checkRuns.work })
    .from(checkRuns)
    .where(eq(checkRuns.id, worktree ?? ""))
    .get();
  if (checked)
    return checked.key.startsWith(HEADS)
      ? { branch: checked.key.slice(HEADS.length) }
      : { folder: checked.key };
  return {
    ...(worktree ? ofWorktree(worktreeRow(db, worktree)) : { folder: cwd }),
    ticket,
    agent: isShell ? undefined : id,
  };
}

const landingOf = ({ store, id }: Project, work: string) =>
  store.read((db) => lastLanding(db, { work, driver: id }));

async function follow(project: Project, name: string): Promise<Pointer> {
  const { root, store } = project;
  if (name === ".") return { folder: root };
  if (name.startsWith("/")) return { folder: name };
  const ofPull = await branchOfPull(project, name);
  if (ofPull) return { branch: ofPull };
  const branch = name.startsWith(HEADS) ? name.slice(HEADS.length) : name;
  if ((await readRefs(root, [refOf(branch)])).size > 0) return { branch };
  if (landingOf(project, refOf(branch))) return { branch };
  if (store.read((db) => KINDS.some((kind) => candidatesFor(db, kind, name).length > 0)))
    return store.read((db) => pointerOf(db, root, name));
  throw new MusterError(
    "not-found",
    `"${headline(name, 80)}" is no branch here, and no agent, run, ticket or worktree has that id.`,
  );
}

async function treeAt(trees: CheckedOut[], folder: string | undefined) {
  const top = folder && existsSync(folder) ? (await findCheckout(realpathSync(folder)))?.top : undefined;
  return trees.find((tree) => tree.top === top);
}

/** The branch that new work starts from and lands on, unless another is chosen. */
export async function defaultBase(project: Project) {
  const base = projectConfig(project).worktree.base ?? (await branchAt(project.root));
  return base ?? (await mainBranch(project.root));
}

export async function findWork(project: Project, { work: name, base }: OnWork): Promise<Work> {
  const { root, store } = project;
  const main = await requireCheckout(root);
  const trees = await checkedOutTrees(root);
  const open = trees.find(({ branch }) => branch && refOf(branch) === name);
  const pointer: Pointer = open ? { branch: open.branch } : await follow(project, name);
  const tree =
    (await treeAt(trees, pointer.folder)) ?? trees.find(({ branch }) => branch && branch === pointer.branch);
  const branch = tree ? tree.branch : (pointer.branch ?? undefined);
  const key = branch ? refOf(branch) : tree?.top;
  if (!key)
    throw new MusterError("not-found", `${pointer.folder} is not a worktree of this repository, or is gone.`);
  const folder = tree && resolve(tree.top, main.prefix);
  const isCheckout = tree?.top === main.top;
  const isIt = or(eq(worktrees.path, folder ?? ""), eq(worktrees.branch, branch ?? ""));
  const row = store.read((db) =>
    worktreeRows(db, and(eq(worktrees.driver, project.id), isNotNull(worktrees.branch), isIt)).at(-1),
  );
  const workers = store.read((db) => workersOf(db, isCheckout ? undefined : row?.id, folder));
  // Anyone may have worked in the checkout, so there only the name tells whose ticket is meant.
  const ticketId = pointer.ticket ?? (isCheckout ? undefined : workers.ticket);
  const ticket = ticketId ? store.read((db) => ticketIfAny(db, ticketId)) : undefined;
  const ownBase = (branch && store.read((db) => pullsBase(db, branch))) ?? row?.baseBranch;
  const usual = () =>
    isCheckout ? (projectConfig(project).worktree.base ?? mainBranch(root)) : defaultBase(project);
  return {
    key,
    branch,
    folder,
    top: tree?.top,
    isCheckout,
    ticket: ticket?.id,
    title: ticket?.title ?? (isCheckout ? undefined : workers.name) ?? branch ?? basename(key),
    baseBranch: base ?? pointer.base ?? ownBase ?? (await usual()),
    worktree: row && !row.removedAt && !isCheckout ? row.id : undefined,
    agent: pointer.agent ?? workers.agent,
    run: isCheckout ? undefined : workers.run,
  };
}

/** The base that merged work went into, so that its diff and verdicts can still be opened. */
function baseBefore({ store }: Project, { base, work }: Landing) {
  const ofBranch = eq(worktrees.branch, work.slice(HEADS.length));
  return base ?? store.read((db) => worktreeRows(db, ofBranch).at(-1)?.base);
}

/** The work's code as it is now. `isDirty` says that some of it is not committed. */
export async function codeOf(
  project: Project,
  { top, branch, baseBranch, key }: Work,
): Promise<Code & { isDirty: boolean }> {
  const { root } = project;
  const [tip, files] = await Promise.all([
    baseCommit(root, baseBranch),
    top ? wholeSnapshot(project, top) : null,
  ]);
  const landing = landingOf(project, key);
  // A merged branch may have been deleted.
  const head = files ? files.head : ((await commitOf(root, key)) ?? landing?.head);
  // The head of a deleted branch may have been pruned since.
  const committed = head && (files ? await treeOfCommit(root, head) : await commitOf(root, `${head}^{tree}`));
  if (!committed) throw new MusterError("not-found", `${branch ?? key} has no commit, or has been deleted.`);
  const tree = files?.tree ?? committed;
  const isDirty = tree !== committed;
  const isLanded = landing?.head === head && landing.baseBranch === baseBranch && !isDirty;
  return { base: (isLanded && baseBefore(project, landing)) || tip, head, tree, isDirty };
}

import { existsSync } from "node:fs";
import { isAtWork } from "../../../shared/agent.ts";
import type { Overlap } from "../../../shared/upkeep.ts";
import { refsStamp } from "../../worktrees/branch-standing.ts";
import { baseCommit } from "../../worktrees/git/branches.ts";
import { git, readable, splitZ } from "../../worktrees/git/git.ts";
import type { WorktreeRow } from "../../worktrees/queries.ts";
import type { Project } from "../project.ts";
import { type AgentRow, liveAgentRows } from "../queries.ts";
import { defaultBase } from "../work.ts";
import { branchStanding, branchTrees } from "./tree-users.ts";

const FILES_SENT = 50;
// Reading all the trees takes at most these shares of the time: while an agent works in one, and while none does.
const DUTY = { working: 0.1, idle: 0.01 };
const SOONEST_MS = { working: 1500, idle: 5000 };

/** `row` is absent for the checkout. */
type Tree = { id: string; name: string; folder: string; inside: AgentRow[]; row?: WorktreeRow };
type Reading = {
  refs: string;
  committed: string[];
  agents: string;
  files: string[];
  at: number;
  tookMs: number;
};

const readings = new WeakMap<Project, Map<string, Reading>>();
const underWay = new WeakMap<Project, Promise<Record<string, Overlap[]>>>();

function liveTrees(project: Project): Tree[] {
  const live = project.store.read(liveAgentRows);
  const trees = branchTrees(project)
    .filter(({ path }) => existsSync(path))
    .map((row) => ({
      id: row.id,
      name: row.branch ?? "",
      folder: row.path,
      row,
      inside: live.filter(({ worktree }) => worktree === row.id),
    }));
  const inside = live.filter(({ worktree, isShell, mode }) => !worktree && !isShell && mode !== "read-only");
  return inside.length > 0
    ? [...trees, { id: ".", name: "the checkout", folder: project.root, inside }]
    : trees;
}

async function committedIn(project: Project, { folder, row }: Tree) {
  const standing = row && (await branchStanding(project, row));
  if (standing?.unmerged === 0) return [];
  const base = standing ? standing.base : await baseCommit(folder, await defaultBase(project));
  const diff = ["diff-tree", "-r", "-z", "--name-only", "--no-renames", "--merge-base"];
  return base ? splitZ(readable(await git(folder, [...diff, base, standing?.head ?? "HEAD", "--"]))) : [];
}

async function uncommittedIn({ folder, row }: Tree) {
  const status = [
    "status",
    "--porcelain",
    "-z",
    "--no-renames",
    "--untracked-files=all",
    "--ignore-submodules=dirty",
  ];
  // Every tree has the copied files, and no merge brings them.
  const copies = new Set(Object.keys(row?.copied ?? {}).map((path) => `?? ${path}`));
  const lines = splitZ(readable(await git(folder, status)));
  return lines.filter((line) => !copies.has(line)).map((line) => line.slice(3));
}

/** A dev server or an open shell is at work for hours, and seldom changes a file. */
const isWriting = (agent: AgentRow) =>
  isAtWork(agent) && !agent.purpose && (agent.headless || !agent.isShell);

/** The last reading stands until a branch moves, an agent there changes its state, or its time is up. */
async function read(
  project: Project,
  tree: Tree,
  last: Reading | undefined,
  allMs: number,
): Promise<Reading> {
  const refs = await refsStamp(project, [tree.row?.branch ?? "", tree.row?.baseBranch ?? ""]);
  const agents = tree.inside.map(({ since }) => since).join();
  const pace = tree.inside.some(isWriting) ? "working" : "idle";
  const isRecent = last && Date.now() < last.at + Math.max(SOONEST_MS[pace], allMs / DUTY[pace]);
  if (isRecent && last.refs === refs && last.agents === agents) return last;
  // A tree that git cannot read overlaps nothing, and the list says what is wrong with it.
  const committed = last?.refs === refs ? last.committed : await committedIn(project, tree).catch(() => []);
  const began = Date.now();
  const files = [...new Set([...committed, ...(await uncommittedIn(tree).catch(() => []))])];
  return { refs, committed, agents, files, at: Date.now(), tookMs: Date.now() - began };
}

/** For each tree, the files that it shares with each other one. */
function sharedFiles(touched: { tree: Tree; files: string[] }[]) {
  const byFile = new Map<string, Tree[]>();
  for (const { tree, files } of touched)
    for (const file of files) byFile.set(file, [...(byFile.get(file) ?? []), tree]);
  return touched.map(({ tree, files }) => {
    const byOther = new Map<Tree, Overlap>();
    for (const file of files.toSorted()) {
      for (const other of byFile.get(file)?.filter((other) => other !== tree) ?? []) {
        const overlap = byOther.get(other) ?? { tree: other.id, name: other.name, files: [], count: 0 };
        if (overlap.count++ < FILES_SENT) overlap.files.push(file);
        byOther.set(other, overlap);
      }
    }
    return [tree.id, Array.from(byOther.values())] as const;
  });
}

async function findOverlaps(project: Project, isFresh: boolean) {
  const trees = liveTrees(project);
  if (trees.length < 2) return {};
  const [before, now] = [readings.get(project) ?? new Map<string, Reading>(), new Map<string, Reading>()];
  const allMs = [...before.values()].reduce((sum, { tookMs }) => sum + tookMs, 0);
  for (const tree of trees) {
    const last = before.get(tree.id);
    now.set(tree.id, await read(project, tree, last && isFresh ? { ...last, at: 0 } : last, allMs));
  }
  readings.set(project, now);
  const shared = sharedFiles(trees.map((tree) => ({ tree, files: now.get(tree.id)?.files ?? [] })));
  return Object.fromEntries(shared.filter(([, overlaps]) => overlaps.length > 0));
}

/** Found only when someone asks, so they cost nothing while no page is in sight. Pages share one search. */
export function overlapsIn(project: Project, { isFresh = false } = {}): Promise<Record<string, Overlap[]>> {
  if (isFresh) return findOverlaps(project, true);
  const search =
    underWay.get(project) ?? findOverlaps(project, false).finally(() => underWay.delete(project));
  underWay.set(project, search);
  return search;
}

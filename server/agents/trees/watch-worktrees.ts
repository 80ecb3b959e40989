import { repeat } from "../../../shared/repeat.ts";
import { latestSeq } from "../../store/history.ts";
import { refsStamp } from "../../worktrees/branch-standing.ts";
import type { WorktreeRow } from "../../worktrees/queries.ts";
import { resumeRemovals } from "../../worktrees/worktrees.ts";
import type { Project } from "../project.ts";
import { cleanUp } from "./clean-up.ts";
import { branchTrees, landingOf, onPresentBranch, usersOf } from "./tree-users.ts";

const LOOK_MS = 1000;
// What keeps a merged tree, such as a stray file, can go without a sign.
const AGAIN_MS = 30_000;

// When a base moves, each tree on it may have been merged by hand. Finding that out gets this much of each round.
const SEARCH_MS = 20;

type Tree = { row: WorktreeRow; landing?: string };
type Look = { landing?: string; stamp: string; isMerged: boolean; at: number };

/** Cleans up merged worktrees. Until a branch moves, it starts no process. Returns the way to stop. */
export function watchWorktrees(project: Project, onError: (error: unknown) => void) {
  const { store } = project;
  const looks = new Map<string, Look>();
  let known = { seq: -1, trees: [] as Tree[] };
  const resumed = resumeRemovals(project).catch(onError);

  function usersStamp(id: string) {
    const { inside, run } = store.read((db) => usersOf(db, id));
    return [run?.state, ...inside.map(({ state, alive }) => `${state} ${alive}`)].join();
  }

  async function lookAt(row: WorktreeRow, landing: string | undefined, stop: AbortSignal) {
    const last = looks.get(row.id);
    const refs = await refsStamp(project, [row.branch ?? "", row.baseBranch ?? ""]);
    const stamp = [refs, landing, last?.isMerged && usersStamp(row.id)].join();
    const isDue = last?.stamp !== stamp || (last.isMerged && Date.now() > last.at + AGAIN_MS);
    if (!isDue || stop.aborted) return;
    // A look that fails is tried again in a while, and not at once.
    const look = { landing, stamp, isMerged: true, at: Date.now() };
    looks.set(row.id, look);
    look.isMerged = (await cleanUp(project, row)) && row.kind !== "adopted";
  }

  async function lookAtAll(stop: AbortSignal) {
    await resumed;
    const seq = store.read(latestSeq);
    if (seq !== known.seq)
      known = {
        seq,
        trees: branchTrees(project).map((row) => ({ row, landing: landingOf(project, row)?.id })),
      };
    for (const id of looks.keys()) if (!known.trees.some(({ row }) => row.id === id)) looks.delete(id);
    const lookedAt = ({ row }: Tree) => looks.get(row.id)?.at ?? 0;
    let searchedMs = 0;
    for (const { row, landing } of known.trees.toSorted((a, b) => lookedAt(a) - lookedAt(b))) {
      const last = looks.get(row.id);
      const isSearch = !last?.isMerged && landing === last?.landing;
      if (isSearch && searchedMs > SEARCH_MS) continue;
      const began = performance.now();
      await lookAt(onPresentBranch(project, row), landing, stop).catch(onError);
      if (isSearch && looks.get(row.id) !== last) searchedMs += performance.now() - began;
    }
  }

  const stopLooking = repeat(lookAtAll, { pauseMs: LOOK_MS }, onError);
  return async () => {
    await stopLooking();
    await resumed;
  };
}

import * as v from "valibot";
import type { Pull } from "../pull.ts";
import { ObjectId } from "../review.ts";
import { named } from "../text.ts";
import { OnWork } from "../work.ts";
import { NEXT_DECISION, type WaveRow } from "./wave.ts";

type Carried = Pick<WaveRow, "id" | "title" | "ticket" | "run" | "branch"> & {
  pr: Pick<Pull, "kind" | "number" | "url"> | null;
};

export type MergedRow = Carried & { commit: string; isDiffOpened: boolean };

export type LeftRow = Carried &
  Pick<WaveRow, "state" | "cause" | "worktree"> & {
    reason: string;
    decision: string;
    /** The rows that must be settled before it can start. */
    heldBy: string[];
  };

/** A row that left the plan after its work had begun. */
export type DroppedRow = { id: string; branch: string; ticket: string };

/** What closing a wave writes down. */
export type CarryOver = { at: number; merged: MergedRow[]; left: LeftRow[]; dropped?: DroppedRow[] };

/** `tree` names the files that the diff showed. */
export const OpenedDiff = v.object({ ...OnWork.entries, tree: ObjectId });
export type OpenedDiff = v.InferOutput<typeof OpenedDiff>;

type Node = Pick<WaveRow, "id" | "dependsOn" | "state">;

/** For each row that has not started, the rows that hold it back: the first on each way to it that have not landed. */
export function holdersOf(rows: Node[]) {
  const open = new Map(rows.filter(({ state }) => state !== "landed").map((row) => [row.id, row]));
  const holders = new Map<string, string[]>();
  function find({ id, state, dependsOn }: Node): string[] {
    // Set first, since a changed plan that is not confirmed yet may have a cycle.
    if (state === "pending" && !holders.has(id)) {
      holders.set(id, []);
      const behind = dependsOn.flatMap((other) => open.get(other) ?? []);
      holders.set(id, [...new Set(behind.flatMap((row) => (find(row).length > 0 ? find(row) : row.id)))]);
    }
    return holders.get(id) ?? [];
  }
  open.forEach(find);
  return holders;
}

// The runs of a closed wave have been stopped, and take no answer and no retry.
const DECISIONS = {
  ...NEXT_DECISION,
  asked: "Answer its question in its goal in the next wave, or drop it.",
  quiet: "Find out why its agent went quiet, and carry it on in the next wave or drop it.",
  failed: "Carry it on in the next wave, change its goal there, or drop it.",
  interrupted: "Carry it on in the next wave, or drop it.",
  "not-started": "Mend what kept it from starting, and start it in the next wave.",
  refused: "Mend what stands in its way, and carry it on in the next wave.",
  rejected: "Have that fixed in the next wave, or merge it with an override on the review screen.",
  "fails-on-base": "Carry it on in the next wave, or change one of the rows that clash.",
  conflict: "Resolve its conflict by hand, or carry it on in the next wave.",
  changed: "Have the changed code checked and reviewed in the next wave, or merge it yourself.",
};

function standingOf({ cause, reason, run, dependsOn }: WaveRow, heldBy: string[], landed: Set<string>) {
  if (cause) return { reason: reason ?? "It did not land.", decision: DECISIONS[cause] };
  if (heldBy.length > 0)
    return {
      reason: `It waits for ${named(dependsOn.filter((id) => !landed.has(id)))}.`,
      decision: `Settle ${named(heldBy)} first, or drop that dependency.`,
    };
  return run
    ? {
        reason: "The wave was closed before it landed.",
        decision: DECISIONS.interrupted,
      }
    : { reason: "It had not started.", decision: "Start it in the next wave, or drop it." };
}

export function carryOverOf(rows: WaveRow[], at: number): CarryOver {
  const holders = holdersOf(rows);
  const landed = new Set(rows.filter((row) => row.landed).map(({ id }) => id));
  const carryOver: CarryOver = { at, merged: [], left: [] };
  for (const row of rows) {
    const { id, title, ticket, run, branch, state, cause, worktree, isDiffOpened } = row;
    const pr = row.pr && { kind: row.pr.kind, number: row.pr.number, url: row.pr.url };
    const [carried, heldBy] = [{ id, title, ticket, run, branch, pr }, holders.get(id) ?? []];
    if (row.landed) carryOver.merged.push({ ...carried, commit: row.landed, isDiffOpened });
    else
      carryOver.left.push({ ...carried, state, cause, worktree, heldBy, ...standingOf(row, heldBy, landed) });
  }
  return carryOver;
}

import { ciState } from "../../../shared/pull.ts";
import type { RowState, WaveRow } from "../../../shared/wave/wave.ts";
import type { Look } from "../../ui/State.tsx";

const LOOKS: Record<RowState, Look> = {
  pending: { tone: "waiting", word: "Not started" },
  working: { tone: "working", word: "Working" },
  waiting: { tone: "input", word: "Needs you" },
  landing: { tone: "working", word: "Landing" },
  ready: { tone: "input", word: "Ready" },
  blocked: { tone: "error", word: "Blocked" },
  landed: { tone: "ok", word: "Landed" },
};

const HELD_BACK: Look = { tone: "stalled", word: "Held back" };
const AWAITS_CI: Look = { tone: "working", word: "In CI" };

/** Whether only a person can take it further. */
export const isStanding = ({ state }: Pick<WaveRow, "state">) =>
  ["waiting", "ready", "blocked"].includes(state);

export const rowLook = (state: RowState, isHeldBack = false) => (isHeldBack ? HELD_BACK : LOOKS[state]);

/** A row that has passed here is not ready while its pull request's CI runs. */
export const lookInFlight = ({ state, pr }: Pick<WaveRow, "state" | "pr">, isHeldBack = false) =>
  state === "ready" && ciState(pr?.jobs ?? []) === "running" ? AWAITS_CI : rowLook(state, isHeldBack);

export function reviewLook({ passed, isStale }: NonNullable<WaveRow["review"]>): Look {
  if (isStale) return { tone: "stalled", word: "Stale" };
  return passed ? { tone: "ok", word: "Approved" } : { tone: "error", word: "Rejected" };
}

/** Some reasons come with a full stop, and some without. */
export const asSentence = (reason: string) => (/^[^\n]*[\p{L}\p{N})]$/u.test(reason) ? `${reason}.` : reason);

import { ciState, type JobState, type Pull } from "../../shared/pull.ts";
import type { Look } from "../ui/State.tsx";

type Standing = Pick<Pull, "state" | "hasConflicts">;

const CI_LOOKS: Record<Exclude<JobState, "skipped">, Look> = {
  failed: { tone: "error", word: "CI failed" },
  running: { tone: "working", word: "CI runs" },
  passed: { tone: "ok", word: "CI passed" },
};

/** `otherwise` is for one that is open and has no conflicts. */
function lookOf({ state, hasConflicts }: Standing, otherwise: Look | false | undefined): Look {
  if (state === "merged") return { tone: "ok", word: "Merged" };
  if (state !== "open") return { tone: "ended", word: "Closed" };
  if (hasConflicts) return { tone: "error", word: "Conflicts" };
  return otherwise || { tone: "waiting", word: "Open" };
}

export const pullLook = (pull: Pull) => lookOf(pull, pull.isDraft && { tone: "waiting", word: "Draft" });

/** For where its jobs are not listed beside it. */
export function pullLookWithCi(pull: Standing & Pick<Pull, "jobs">) {
  const ci = ciState(pull.jobs ?? []);
  return lookOf(pull, ci && CI_LOOKS[ci]);
}

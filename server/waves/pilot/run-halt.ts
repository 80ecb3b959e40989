import { DESIGN_PROBLEM, hasPassed, isActive } from "../../../shared/run.ts";
import type { Cause } from "../../../shared/wave/wave.ts";
import { type RunRow, standingAttempts } from "../../runs/queries.ts";
import type { Db } from "../../store/database.ts";

export type Halt = { cause: Cause; reason: string | null };

/** Why a run that waits or has ended badly stands still, with the step that it stands at. */
export function haltOf(db: Db, { id, state, reason }: Pick<RunRow, "id" | "state" | "reason">): Halt {
  const attempts = standingAttempts(db, id);
  if (state === "waiting") {
    const { label, need } = attempts.find((attempt) => isActive(attempt) && attempt.need) ?? {};
    const isQuiet = need === "stalled" || need === "ruling" || need === "terminal";
    return { cause: label === DESIGN_PROBLEM ? "design-problem" : isQuiet ? "quiet" : "asked", reason };
  }
  if (state !== "failed")
    return { cause: "interrupted", reason: `Its run was ${state}${reason ? `: ${reason}` : ""}` };
  const failed = attempts.find((attempt) => attempt.state !== "pending" && !hasPassed(attempt));
  const name = (failed?.definition.kind === "check" && failed.label) || failed?.step;
  return {
    cause: "failed",
    reason: `${name ? `"${name}"` : "Its run"} failed${reason ? `: ${reason}` : ""}`,
  };
}

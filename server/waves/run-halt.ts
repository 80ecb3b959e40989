import type { Tail } from "../../shared/handoff.ts";
import { DESIGN_PROBLEM, hasPassed, isActive } from "../../shared/run.ts";
import { headline } from "../../shared/text.ts";
import type { Cause } from "../../shared/wave.ts";
import { type RunRow, standingAttempts } from "../runs/queries.ts";
import type { Db } from "../store/database.ts";

const LINE_CHARS = 200;

/** The last thing that a command printed, in brackets. */
export function lastWords(tail: Tail | undefined) {
  const line = headline(tail?.text.trimEnd().split("\n").at(-1) ?? "", LINE_CHARS);
  return line && ` (${line})`;
}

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
  const isCheck = failed?.definition.kind === "check";
  const what = failed ? `"${(isCheck && failed.label) || failed.step}"` : "Its run";
  return {
    cause: "failed",
    reason: `${what} failed${reason ? `: ${reason}` : ""}${isCheck ? lastWords(failed.handoff?.tail) : ""}`,
  };
}

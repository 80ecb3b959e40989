import { type Gathered, REPORTS } from "../../../shared/agent-review.ts";
import type { AgentStep } from "../../../shared/combo.ts";
import type { Db } from "../../store/database.ts";
import { type AttemptRow, standingAttempts } from "../queries.ts";

export const isReviewer = ({ definition }: Pick<AttemptRow, "definition">) =>
  definition.kind === "agent" && definition.review !== undefined;

export const actionOf = ({ definition }: Pick<AttemptRow, "definition">) =>
  definition.kind === "action" ? definition.action : undefined;

/** A review and its reproductions are of exactly the code that was gathered, whatever has changed since. */
export const readsGathered = (attempt: Pick<AttemptRow, "definition">) =>
  isReviewer(attempt) || actionOf(attempt) === "verify-blockers";

/** Whether its handoff may tell of findings that nobody has verified. */
export const holdsFindings = (attempt: AttemptRow) =>
  isReviewer(attempt) || actionOf(attempt) === "merge-findings" || actionOf(attempt) === "verify-blockers";

/** A reviewer has a fixed schema, and works in a copy unless it is to see only the diff. */
export async function asReviewer(step: AgentStep): Promise<AgentStep> {
  if (!step.review) return step;
  const { toJsonSchema } = await import("@valibot/to-json-schema");
  const { $schema: _draft, ...schema } = toJsonSchema(REPORTS[step.review]);
  return { ...step, schema, tree: step.tree ?? "copy" };
}

/** The latest diff that was gathered, and the attempts since. */
export function underReview(db: Db, run: string) {
  const standing = standingAttempts(db, run);
  const at = standing.findLastIndex(
    (attempt) => actionOf(attempt) === "gather-diff" && attempt.handoff?.data,
  );
  const gathered = standing[at]?.handoff?.data as Gathered | undefined;
  return { gathered, since: standing.slice(at + 1) };
}
